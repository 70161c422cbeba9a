description: PCA subtracts the training mean before projecting
set: {centre: true}
