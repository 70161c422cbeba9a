description: Images scaled to unit length before PCA or the Euler map, in place of the stretch
set: {euler-src.stretch: false}  # it would undo the scaling
methods:
  src:
    takes: images
    before: [{estimator: "euler_bench.classifiers.steps:UnitLength"}]
    parameters: {alpha: 0.005}  # without `n_components: null`, so that SRC does the PCA, after the scaling
  rsr:
    takes: images
    before: [{estimator: "euler_bench.classifiers.steps:UnitLength"}]
    parameters: {alpha: 0.000625}
  euler-src:
    before: [{estimator: "euler_bench.classifiers.steps:UnitLength"}]
