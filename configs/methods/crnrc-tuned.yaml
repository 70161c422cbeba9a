label: CRNRC, tuned
description: CRNRC, with weight and mu chosen by cross-validation
base: crnrc
candidates:  # the fixed setting first, since a tie goes to the earlier
  weight: [0.001, 0.01, 1e-4, 0.1, 1e-5, 1, 10, 100, 1000]
  mu: [0.1, 1, 0.01, 10, 0.001, 100, 1e-4]
