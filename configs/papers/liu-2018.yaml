# Liu, Gao, Han and Wang, "Euler Sparse Representation for Image Classification", AAAI 2018.
# Each method has a figure for each protocol, in %: [mean, deviation], or null for a row that the paper lacks.
cite: Liu et al. (2018)
tables:
  - name: 3
    title: "Table 3: AR, with PCA"
    protocols: [ar-exp1, ar-exp2, ar-exp3]
    preprocess: [pca]
    methods: [src, rsr, euler-src]
    published:
      src: [[80.00, 0.49], [77.74, 1.12], [78.72, 0.19]]
      rsr: [[81.26, 0.39], [81.29, 0.33], [79.90, 0.20]]
      euler-src: [[82.98, 0.42], [83.63, 0.83], [81.96, 1.15]]
  - name: 4
    title: "Table 4: AR, downsampled"
    protocols: [ar-exp1, ar-exp2, ar-exp3]
    preprocess: [downsample]
    methods: [src, rsr, euler-src]
    published:
      src: [[77.80, 0.40], [75.90, 0.19], [76.21, 0.11]]
      rsr: [[79.01, 0.39], [77.00, 0.29], [80.23, 0.17]]
      euler-src: [[80.32, 0.89], [77.25, 0.29], [81.37, 1.14]]
  - name: 5
    title: "Table 5: COIL-20, PIE and LFWCrop, with PCA"
    protocols: [coil20, pie, lfwcrop, coil20-36]
    preprocess: [pca]
    methods: [src, rsr, euler-src]
    published:
      src: [[98.71, 0.77], [96.76, 1.55], [50.40, 3.04], null]
      rsr: [[98.93, 0.27], [97.01, 1.23], [53.62, 1.01], null]
      euler-src: [[99.28, 0.50], [97.74, 1.53], [55.13, 2.86], null]
  - name: 6
    title: "Table 6: COIL-20, PIE and LFWCrop, downsampled"
    protocols: [coil20, pie, lfwcrop, coil20-36]
    preprocess: [downsample]
    methods: [src, rsr, euler-src]
    published:
      src: [[99.05, 0.60], [96.72, 1.64], [51.03, 2.10], null]
      rsr: [[99.51, 0.31], [97.03, 0.91], [51.06, 1.01], null]
      euler-src: [[99.63, 0.29], [97.99, 1.82], [52.20, 1.86], null]
