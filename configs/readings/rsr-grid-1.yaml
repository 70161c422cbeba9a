description: RSR on one covariance of the whole image
methods: {rsr: rsr-regions}
set: {rsr.grid: 1, rsr-regions.grid: 1}
