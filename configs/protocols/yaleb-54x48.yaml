label: Extended Yale B
description: Extended Yale B as Yin and Wu use it, at 54x48 with 32 training images a person
data:
  name: yaleb
  size: [54, 48]
split:
  train_per_class: 32
repeats: 5
seed: 0
preprocess: pca
preprocessing: {dimensions: 300, centre: false, pixels: 200}
methods: [lrc, crc, nrc, crnrc, procrc, src, linear-svm]
