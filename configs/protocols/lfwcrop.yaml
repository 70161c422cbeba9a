label: LFWCrop
description: LFWCrop faces, 57 people, 90% of each for training
data:
  name: lfwcrop
  size: [64, 64]
split:
  train_fraction: 0.9
repeats: 10
seed: 0
preprocessing: {dimensions: 200, centre: false, pixels: 200}
