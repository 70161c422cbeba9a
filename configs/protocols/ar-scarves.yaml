label: AR, scarves
description: AR faces behind real scarves, with no occluded face in training
data:
  name: ar
  size: [50, 40]
split:
  shots:
    - {train: [1-4, 14-17], test: [11-13, 24-26]}
repeats: 1
preprocess: [pca, none]
preprocessing: {dimensions: 200, centre: false, pixels: 200}
