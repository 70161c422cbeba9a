label: Extended Yale B, random faces
description: Extended Yale B on 504 random axes, as papers on dictionary learning use it
data:
  name: yaleb
  size: [96, 84]
split:
  train_per_class: 32
repeats: 5
seed: 0
preprocess: [random]
preprocessing: {dimensions: 504, centre: false, pixels: 200}
