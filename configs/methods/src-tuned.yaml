label: SRC, tuned
description: SRC, with alpha chosen by cross-validation on the training set
estimator: euler_bench:SRC
takes: features
parameters:
  n_components: null
candidates:  # six, as for RSR and Euler SRC; a tie goes to the first, the fixed setting
  alpha: [0.005, 0.0025, 0.01, 0.001, 0.025, 0.05]
folds: 3
