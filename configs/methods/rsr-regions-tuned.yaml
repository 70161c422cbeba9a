label: RSR, regions, tuned
description: RSR, regions, with alpha chosen by cross-validation
base: rsr-regions
candidates:  # the fixed setting first, since a tie goes to the earlier
  alpha: [0.005, 5e-4, 0.05, 5e-5, 0.5, 5e-6]
