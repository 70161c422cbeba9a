label: CRC
description: Collaborative representation, by ridge coding
estimator: euler_bench.classifiers.baselines:CRC
parameters:
  alpha: 0.001
