label: RSR, tuned
description: RSR, with alpha chosen by cross-validation
base: rsr
candidates:  # the fixed setting first, since a tie goes to the earlier
  alpha: [0.000625, 2e-4, 0.002, 6e-5, 0.006, 2e-5, 0.02, 6e-6, 6e-7]
