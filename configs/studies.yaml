# What `euler-bench report` and `euler-bench figure` compute beyond the tables.

# Every built-in reading, in the report's order, with the preprocessings under which it can change a prediction.
readings:
  coil20-half: [pca, downsample]
  centred: [pca]
  pixels-100: [downsample]
  pixels-400: [downsample]
  unit-images: [pca, downsample]
  literal-alpha: [pca, downsample]
  pca-first: [pca]
  pca-first-centred: [pca]
  euler-unit-length: [pca, downsample]
  no-stretch: [pca, downsample]
  real-codes: [pca, downsample]
  half-alpha: [pca, downsample]
  gamma-half: [pca, downsample]
  gamma-1: [pca, downsample]
  rsr-grid-1: [pca, downsample]
  rsr-grid-2: [pca, downsample]
  rsr-grid-4: [pca, downsample]
  rsr-grid-8: [pca, downsample]
  rsr-product: [pca, downsample]

# Without --full, readings run on each protocol's first splits: enough of them for 500 test images.
brief_repeats: {ar-exp1: 1, ar-exp2: 1, ar-exp3: 1, coil20: 1, pie: 1, lfwcrop: 3}

# Without --full, the number of splits of Figure 6.
gamma_repeats: 4
