label: CRC
description: Collaborative representation, by ridge coding
estimator: euler_bench:CRC
parameters:
  alpha: 0.001
