label: Extended Yale B
description: Extended Yale B faces, 32 training images a person
data:
  name: yaleb
split:
  train_per_class: 32
repeats: 10
seed: 0
preprocessing: {dimensions: 200, centre: false, pixels: 200}
