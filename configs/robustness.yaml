# The robustness study: accuracy as the test images are corrupted. The training images stay clean.
title: Accuracy under corruption of the test images
protocols: [yaleb-lights, ar-clean]
# Each method gets the images at full size. Downsampling first would mix the noise into every pixel.
methods: {src: pca, rsr: pca, euler-src: pca, robust-src: none, rsr-regions: none, orientation-src: none}
corruptions:
  pixels: {label: uniform noise, levels: [0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9]}
  salt-and-pepper: {label: salt and pepper, levels: [0, 0.1, 0.3, 0.5, 0.7, 0.9]}
  block: {label: occluding block, levels: [0, 0.1, 0.3, 0.5, 0.7, 0.9]}
  lighting: {label: uneven gain, levels: [0, 0.3, 0.6, 0.9]}
real_lighting: [yaleb-shadows]  # tested as they are

# Euler SRC against gamma, under these corruptions at these levels.
gammas: [0.5, 1, 1.3, 1.6, 1.9, 2]
gamma_levels: {pixels: 0.7, salt-and-pepper: 0.5}
