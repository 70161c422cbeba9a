label: Linear SVM
description: One-against-the-rest linear SVM on unit-length samples
before:
  - estimator: sklearn.preprocessing:Normalizer
estimator: sklearn.svm:LinearSVC
parameters:
  C: 100  # unit-length samples lie close together, so scikit-learn's default of 1 underfits
  dual: false
