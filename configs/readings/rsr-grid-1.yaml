description: RSR with one covariance of the whole image
set: {rsr.grid: 1}
