description: COIL-20 with 36 training images a class, not the stated 10
protocols: [coil20]
set: {train_per_class: 36}
