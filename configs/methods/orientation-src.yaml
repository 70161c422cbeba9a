label: Orientation SRC
description: Sparse representation after the Euler map of gradient orientations
note: >-
  Orientation SRC is euler-bench's own method, not the paper's. It pools and whitens in place of PCA,
  so under pca it sees the images at the protocol's size.
estimator: euler_bench:OrientationSRC
takes: images  # it has no PCA, so pca and none give the same result
parameters:
  alpha: 0.02
  harmonics: 4
  grid: 12
  shrinkage: 3e-4
  mirror: true
  tol: 1e-4
  solver: auto
