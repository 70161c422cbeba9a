label: AR Exp. 3
description: AR faces, with sunglasses and scarves
data:
  name: ar
  size: [50, 40]
# Images 1-7 are full faces, 8-10 wear sunglasses and 11-13 a scarf. 14-26 are the same, two weeks later.
# The paper gives one split but three repeats, so each repeat trains on another pair of occluded images.
split:
  shots:
    - {train: [1-7, 8, 11], test: [9, 10, 12, 13, 14-26]}
    - {train: [1-7, 9, 12], test: [8, 10, 11, 13, 14-26]}
    - {train: [1-7, 10, 13], test: [8, 9, 11, 12, 14-26]}
repeats: 3
preprocessing: {dimensions: 200, centre: false, pixels: 200}
