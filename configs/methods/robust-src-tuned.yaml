label: Robust SRC, tuned
description: Robust SRC, with alpha chosen by cross-validation
base: robust-src
candidates:  # the fixed setting first, since a tie goes to the earlier
  alpha: [null, 0.0015, 0.005, 5e-4, 0.015, 1.5e-4, 0.05, 5e-5, 0.15, 0.5]
