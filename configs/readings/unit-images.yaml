description: Images scaled to unit length before PCA or the Euler map, in place of the stretch
set: {euler-src.stretch: false}  # it would undo the scaling
methods:
  src: &scaled {features: "euler_bench.classifiers.steps:UnitLength"}
  rsr: *scaled
  euler-src: *scaled
