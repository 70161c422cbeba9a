description: "Euler SRC in Algorithm 1's order: real PCA, stretch, map"
methods:
  euler-src: {takes: features}
