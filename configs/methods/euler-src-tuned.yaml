label: Euler SRC, tuned
description: Euler SRC, with gamma and alpha chosen by cross-validation on the training set
estimator: euler_bench:EulerSRC
takes: images
vectors: true
candidates:  # six, as for SRC and RSR; a tie goes to the first, the fixed setting
  gamma: [1.9, 1.3, 0.7]  # at 2, black and white would meet
  alpha: [0.5, 2.5]
folds: 3
