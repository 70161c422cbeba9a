description: SRC and RSR at the paper's α = 0.5, on unit-length samples
set: {src.alpha: 0.5, rsr.alpha: 0.5}
