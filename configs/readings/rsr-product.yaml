description: RSR multiplies the cells' kernels instead of averaging them
set: {rsr.pool: product}
