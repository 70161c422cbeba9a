label: COIL-20
description: COIL-20 objects, 10 training images a class
data:
  name: coil20
  size: [32, 32]
split:
  train_per_class: 10
repeats: 10
seed: 0
preprocessing: {dimensions: 200, centre: false, pixels: 200}
