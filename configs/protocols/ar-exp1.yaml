label: AR Exp. 1
description: AR faces, with sunglasses
data:
  name: ar
  size: [50, 40]
# Images 1-7 are full faces, 8-10 wear sunglasses and 11-13 a scarf. 14-26 are the same, two weeks later.
# The paper gives one split but three repeats, so each repeat trains on another occluded image.
split:
  shots:
    - {train: [1-7, 8], test: [9, 10, 14-23]}
    - {train: [1-7, 9], test: [8, 10, 14-23]}
    - {train: [1-7, 10], test: [8, 9, 14-23]}
repeats: 3
preprocessing: {dimensions: 200, centre: false, pixels: 200}
