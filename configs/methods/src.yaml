label: SRC
description: Sparse representation of unit-length samples
estimator: euler_bench:SRC
takes: features
parameters:
  alpha: 0.005  # the paper's 0.5, on samples as long as a 200-pixel Euler sample
  n_components: null  # the features have been through the protocol's PCA already
  tol: 1e-4
  solver: auto
