description: "Euler SRC in Algorithm 1's order, and PCA subtracts the training mean"
set: {centre: true, euler-src.n_components: null}
methods:
  euler-src: {takes: features}
