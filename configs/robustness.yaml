# The robustness study: accuracy as the test images are corrupted. The training images stay clean.
title: Accuracy under corruption of the test images
protocols: [yaleb, ar-clean]
repeats: 1
preprocess: downsample  # robust SRC's errors are sparse in pixels, not in principal components
methods: [src, robust-src, rsr-regions, euler-src, orientation-src]
full_size: [orientation-src]  # these take the images before the preprocessing
corruptions:
  pixels: {label: noisy pixels, levels: [0, 0.2, 0.4, 0.6]}
  block: {label: occluding block, levels: [0, 0.1, 0.25, 0.4]}
  lighting: {label: lighting, levels: [0, 0.4, 0.7, 1]}
