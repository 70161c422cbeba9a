label: CRC, tuned
description: CRC, with alpha chosen by cross-validation
base: crc
candidates:  # the fixed setting first, since a tie goes to the earlier
  alpha: [0.001, 0.01, 1e-4, 0.1, 1e-5, 1, 1e-6, 10, 1e-7]
