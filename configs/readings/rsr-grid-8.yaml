description: RSR on an 8×8 grid of covariances, or as fine as the image allows
set: {rsr.grid: 8}
