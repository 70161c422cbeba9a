label: NRC
description: Non-negative representation, by five steps of ADMM
estimator: euler_bench:NRC
parameters:
  mu: 0.1
  steps: 5
