label: ProCRC
description: Probabilistic collaborative representation
estimator: euler_bench:ProCRC
parameters:
  alpha: 0.001
  gamma: 0.001
