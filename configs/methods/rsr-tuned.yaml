label: RSR, tuned
description: RSR, with sigma and alpha chosen by cross-validation on the training set
note: The paper names no descriptor for RSR. This one, region covariances on a grid, is euler-bench's own.
estimator: euler_bench:RSR
takes: rebuilt-images
parameters:
  n_components: null
candidates:  # six, as for SRC and Euler SRC; a tie goes to the first, the fixed setting
  sigma: [0.5, 1, 1.5]  # the kernel is not positive definite below 0.5
  alpha: [0.005, 0.025]
folds: 3
