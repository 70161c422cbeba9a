label: LRC
description: Least squares on each class alone, also called nearest subspace or NSC
estimator: euler_bench:LRC
