label: Digits
description: scikit-learn's 8x8 digits, 30 training images a class
method_notes:
  euler-src: Euler SRC trails SRC here, since gamma = 1.9 maps full ink next to blank paper. Try --set gamma=1.
data:
  name: digits
split:
  train_per_class: 30
repeats: 5
seed: 0
preprocessing: {dimensions: 36, centre: false, pixels: 36}  # of 64, so that both act
