label: SRC, tuned
description: SRC, with alpha chosen by cross-validation
base: src
candidates:  # the fixed setting first, since a tie goes to the earlier
  alpha: [0.005, 0.0015, 0.015, 5e-4, 0.05, 1.5e-4, 0.15, 5e-5, 5e-6]
