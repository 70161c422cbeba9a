label: ORL
description: ORL faces, 5 training images a person
data:
  name: orl
split:
  train_per_class: 5
repeats: 10
seed: 0
preprocessing: {dimensions: 200, centre: false, pixels: 200}
