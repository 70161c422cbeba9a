label: RSR, tuned
description: RSR, with alpha chosen by cross-validation on the training set
note: The paper names no descriptor for RSR. Here a preprocessed sample x stands for the matrix xx' + I.
estimator: euler_bench:VectorRSR
takes: features
parameters:
  n_components: null
candidates:  # SRC's six, times sigma / 4; a tie goes to the first, the fixed setting
  alpha: [0.000625, 0.0003125, 0.00125, 0.000125, 0.003125, 0.00625]
folds: 3
