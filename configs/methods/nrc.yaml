label: NRC
description: Non-negative least-squares coding
estimator: euler_bench.classifiers.baselines:NRC
