label: Robust SRC
description: Wright's SRC over the dictionary [A I], which absorbs sparse errors
estimator: euler_bench:RobustSRC
parameters:
  alpha: null  # 0.005 times the root of 200 / the number of pixels
