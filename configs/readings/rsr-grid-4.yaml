description: RSR on a 4×4 grid of region covariances, as rsr-regions has it
methods: {rsr: rsr-regions}
