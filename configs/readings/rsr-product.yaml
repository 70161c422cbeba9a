description: RSR on region covariances, with the cells' kernels multiplied, not averaged
methods: {rsr: rsr-regions}
set: {rsr.pool: product, rsr-regions.pool: product}
