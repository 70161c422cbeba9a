# A protocol of your own:
#   euler-bench run examples/few-digits.yaml
description: Digits, from 12 examples of each
data:
  name: digits  # or `path: my-images/`, relative to this file
split:
  train_per_class: 12
repeats: 5
preprocess: pca
preprocessing:
  dimensions: 40
methods:
  - nn
  - nearest-subspace.yaml
  - label: Ridge
    estimator: sklearn.linear_model:RidgeClassifier
    parameters: {alpha: 1e-3}
