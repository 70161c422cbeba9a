label: NN
description: Nearest neighbour among unit-length samples
before:
  - estimator: sklearn.preprocessing:Normalizer
estimator: sklearn.neighbors:KNeighborsClassifier
parameters:
  n_neighbors: 1
