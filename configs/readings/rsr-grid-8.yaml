description: RSR on an 8×8 grid of region covariances, or as fine as the image allows
methods: {rsr: rsr-regions}
set: {rsr.grid: 8, rsr-regions.grid: 8}
