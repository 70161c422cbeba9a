label: Robust SRC
description: Wright's SRC over the dictionary [A I], which absorbs sparse errors
note: Robust SRC's errors are sparse only in pixels, so under pca it takes whole images, with no PCA.
estimator: euler_bench:RobustSRC
takes: images
vectors: true
parameters:
  alpha: null  # 0.005 times the root of 200 / the number of pixels
