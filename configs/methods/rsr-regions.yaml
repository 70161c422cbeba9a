label: RSR, regions
description: Sparse coding of region covariances in the Stein kernel's space
note: >-
  The paper names no descriptor for RSR. Region covariances on a grid are euler-bench's choice. They need real
  images, so under pca they are taken at the protocol's size, with no PCA.
estimator: euler_bench:RSR
takes: images
parameters:
  alpha: 0.005
  sigma: 0.5
  grid: 4
  n_components: null  # rebuilding from principal axes would blur the test images alone
  tol: 1e-4
  solver: auto
