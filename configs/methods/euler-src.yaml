label: Euler SRC
description: Complex sparse representation after the Euler map
estimator: euler_bench:EulerSRC
takes: images  # its PCA is complex, and comes after the map
vectors: true
parameters:
  alpha: 0.5
  gamma: 1.9
  tol: 1e-4
  solver: auto
