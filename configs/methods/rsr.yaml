label: RSR
description: Sparse coding of unit-length samples in the Stein kernel's space
note: The paper names no descriptor for RSR. Here a preprocessed sample x stands for the matrix xx' + I.
estimator: euler_bench:VectorRSR
takes: features
parameters:
  alpha: 0.000625  # SRC's times sigma / 4, which is how much more slowly this kernel falls
  sigma: 0.5
  n_components: null  # the features have been through the protocol's PCA already
  tol: 1e-4
  solver: auto
