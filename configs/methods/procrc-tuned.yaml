label: ProCRC, tuned
description: ProCRC, with alpha and gamma chosen by cross-validation
base: procrc
candidates:  # the fixed setting first, since a tie goes to the earlier
  alpha: [0.001, 0.01, 1e-4, 0.1, 1e-5, 1, 1e-6, 10, 1e-7]
  gamma: [0.001, 0.01, 1e-4, 0.1, 1e-5, 1, 10, 100, 1000]
