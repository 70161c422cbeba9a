label: Extended Yale B, subsets 4-5
description: As yaleb-lights, but tested under lights from far to the side
data:
  name: yaleb
  size: [96, 84]
split:
  condition: {name: subset, train: [1, 2], test: [4, 5]}
repeats: 1
preprocess: [pca, none]
preprocessing: {dimensions: 200, centre: false, pixels: 200}
