# The same method with a label, a step before it and a parameter:
#   euler-bench run digits --add-method examples/nearest-subspace.yaml
label: Nearest subspace
before:
  - estimator: sklearn.preprocessing:Normalizer
estimator: nearest_subspace:NearestSubspace  # looked for beside this file first
parameters:
  rank: 10
