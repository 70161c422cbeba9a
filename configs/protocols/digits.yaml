label: Digits
description: scikit-learn's 8x8 digits, 30 training images a class
data:
  name: digits
split:
  train_per_class: 30
repeats: 3
seed: 0
preprocessing: {dimensions: 200, centre: false, pixels: 200}
