description: "Euler SRC in Algorithm 1's order: real PCA, stretch, map"
set: {euler-src.n_components: null}
methods:
  euler-src: {takes: features}
