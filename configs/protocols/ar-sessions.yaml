label: AR sessions
description: AR faces without occlusion, first session against second
data:
  name: ar-sessions
split:
  given: true
# Yin and Wu (J. Electronic Imaging, 2020) report CRC on this split at 54, 120 and 300 dimensions.
preprocessing: {dimensions: 300, centre: false, pixels: 200}
methods: [crc, src, rsr, euler-src]
