label: AR sessions
description: AR faces without occlusion, first session against second
data:
  name: ar-sessions
split:
  given: true
repeats: 1
preprocessing: {dimensions: 300, centre: false, pixels: 200}
methods: [crc, src, rsr, euler-src]
