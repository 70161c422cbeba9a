label: PIE
description: CMU PIE faces, pose C05, 7 training images a person
data:
  name: pie
  size: [64, 64]
split:
  train_per_class: 7
repeats: 10
seed: 0
preprocessing: {dimensions: 200, centre: false, pixels: 200}
