label: NRC, tuned
description: NRC, with mu chosen by cross-validation
base: nrc
candidates:  # the fixed setting first, since a tie goes to the earlier
  mu: [0.1, 1, 0.01, 10, 0.001, 100, 1e-4]
