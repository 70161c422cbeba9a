label: NN, tuned
description: NN, with the number of neighbours chosen by cross-validation
base: nn
candidates:  # the fixed setting first, since a tie goes to the earlier
  n_neighbors: [1, 2, 3, 5, 9]
  weights: [distance]
