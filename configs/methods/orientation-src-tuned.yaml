label: Orientation SRC, tuned
description: Orientation SRC, with alpha chosen by cross-validation
base: orientation-src
candidates:  # the fixed setting first, since a tie goes to the earlier
  alpha: [0.02, 0.006, 0.06, 0.002, 0.2, 2e-4, 2e-5]
