label: Euler SRC, tuned
description: Euler SRC, with gamma and alpha chosen by cross-validation
base: euler-src
candidates:  # the fixed setting first, since a tie goes to the earlier
  gamma: [1.9, 1.3, 0.7, 0.3, 0.1]  # at 2, black and white would meet
  alpha: [0.5, 5, 0.05, 50, 500]
