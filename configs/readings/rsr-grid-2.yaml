description: RSR on a 2×2 grid of covariances
set: {rsr.grid: 2}
