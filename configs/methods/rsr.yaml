label: RSR
description: Sparse coding of covariance descriptors in the Stein kernel's space
note: The paper names no descriptor for RSR. This one, region covariances on a grid, is euler-bench's own.
estimator: euler_bench:RSR
takes: rebuilt-images
parameters:
  alpha: 0.005
  sigma: 0.5
  grid: 4
  n_components: null  # the images have been rebuilt from the protocol's PCA already
  tol: 1e-4
  solver: auto
