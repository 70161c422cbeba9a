label: AR, unoccluded
description: AR faces without sunglasses or scarves, first session against second
data:
  name: ar
  size: [50, 40]
split:
  shots:
    - {train: [1-7], test: [14-20]}
repeats: 1
preprocessing: {dimensions: 200, centre: false, pixels: 200}
