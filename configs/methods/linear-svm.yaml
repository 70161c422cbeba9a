label: Linear SVM
description: One-against-the-rest linear SVM on unit-length samples
estimator: euler_bench:LinearSVM
parameters:
  C: 100
  standardise: false
