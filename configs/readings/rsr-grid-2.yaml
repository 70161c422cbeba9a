description: RSR on a 2×2 grid of region covariances
methods: {rsr: rsr-regions}
set: {rsr.grid: 2, rsr-regions.grid: 2}
