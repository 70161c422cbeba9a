description: Images scaled to unit length before PCA or the Euler map, in place of the stretch
methods:
  src:
    takes: images
    before: [{estimator: "euler_bench.classifiers.steps:UnitLength"}]
    parameters: {n_components: 200}
  euler-src:
    before: [{estimator: "euler_bench.classifiers.steps:UnitLength"}]
    parameters: {stretch: false}  # it would undo the scaling
