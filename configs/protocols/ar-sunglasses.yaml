label: AR, sunglasses
description: AR faces behind real sunglasses, with no occluded face in training
data:
  name: ar
  size: [50, 40]
split:
  shots:
    - {train: [1-4, 14-17], test: [8-10, 21-23]}
repeats: 1
preprocess: [pca, none]
preprocessing: {dimensions: 200, centre: false, pixels: 200}
