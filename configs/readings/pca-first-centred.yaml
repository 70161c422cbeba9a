description: "Euler SRC in Algorithm 1's order, and PCA subtracts the training mean"
set: {centre: true}
methods:
  euler-src: {takes: features}
