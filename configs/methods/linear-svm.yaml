label: Linear SVM
description: One-against-the-rest linear SVM on unit-length samples
before:
  - estimator: sklearn.preprocessing:Normalizer
estimator: sklearn.svm:LinearSVC
parameters:
  C: 100  # not tuned; above scikit-learn's 1 because unit-length samples lie close together
  dual: false
