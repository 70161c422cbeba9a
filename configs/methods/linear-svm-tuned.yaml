label: Linear SVM, tuned
description: Linear SVM, with C and the scaling chosen by cross-validation
base: linear-svm
candidates:  # the fixed setting first, since a tie goes to the earlier
  C: [100, 10, 1000, 1, 10000, 0.1, 0.01, 0.001]
  standardise: [false, true]
