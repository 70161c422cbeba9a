label: Extended Yale B, subset 3
description: "Wright's protocol on Extended Yale B: mild lighting for training, harder for testing"
data:
  name: yaleb
  size: [96, 84]
split:
  condition: {name: subset, train: [1, 2], test: [3]}
repeats: 1
preprocess: [pca, none]
preprocessing: {dimensions: 200, centre: false, pixels: 200}
