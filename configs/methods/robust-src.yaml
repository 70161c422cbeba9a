label: Robust SRC
description: Wright's SRC over the dictionary [A I], which absorbs sparse errors
estimator: euler_bench.classifiers.baselines:RobustSRC
parameters:
  alpha: 0.005
