label: AR Exp. 2
description: AR faces, with scarves
data:
  name: ar
  size: [50, 40]
# Images 1-7 are full faces, 8-10 wear sunglasses and 11-13 a scarf. 14-26 are the same, two weeks later.
# The paper gives one split but three repeats, so each repeat trains on another occluded image.
split:
  shots:
    - {train: [1-7, 11], test: [12, 13, 14-20, 24-26]}
    - {train: [1-7, 12], test: [11, 13, 14-20, 24-26]}
    - {train: [1-7, 13], test: [11, 12, 14-20, 24-26]}
repeats: 3
preprocessing: {dimensions: 200, centre: false, pixels: 200}
