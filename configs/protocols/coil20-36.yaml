label: COIL-20, 36 a class
description: COIL-20 objects, 36 training images a class
note: Not the paper's protocol, which trains on 10 images a class.
data:
  name: coil20
  size: [32, 32]
split:
  train_per_class: 36
repeats: 10
seed: 0
preprocessing: {dimensions: 200, centre: false, pixels: 200}
