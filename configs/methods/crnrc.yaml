label: CRNRC
description: NRC with class-specific residuals
estimator: euler_bench:CRNRC
parameters:
  weight: 0.001
  mu: 0.1
  steps: 5
