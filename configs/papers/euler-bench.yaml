# Our own tables. A cell that is also in a paper shows that paper's figure.
cite: euler-bench
tables:
  - name: summary
    title: The paper's six protocols
    protocols: &six [ar-exp1, ar-exp2, ar-exp3, coil20, pie, lfwcrop]
    preprocess: [pca, downsample]
  - name: tuned
    title: The paper's methods, with its fixed settings and tuned on each training set
    protocols: *six
    preprocess: [pca, downsample]
    methods: [src, rsr, euler-src, src-tuned, rsr-tuned, euler-src-tuned]
  - name: extended
    title: "Beyond the paper: baselines, and euler-bench's own Orientation SRC"
    note: The paper has only SRC, RSR and Euler SRC.
    protocols: *six
    preprocess: [pca]  # under which Orientation SRC takes whole images
    methods: [src, rsr, euler-src, nn, linear-svm, lrc, crc, procrc, nrc, crnrc, rsr-regions, orientation-src]
  - name: rivals
    title: Euler SRC beside the robust coders
    protocols: [yaleb-lights, ar-sunglasses, ar-scarves, yaleb-shadows]
    preprocess: [pca]  # under which the robust coders take whole images
    methods: [src, euler-src, robust-src, cesr, rrc-l2, rrc, nmr]
    vary:
      - {protocols: [yaleb-lights], corruption: pixels, level: 0.8}
      - {protocols: [yaleb-lights], corruption: block, level: 0.5}

  # `figure` and `report` draw these three.
  - name: gamma
    title: Euler SRC against γ on COIL-20
    note: These are test accuracies, so the best γ's is optimistic.
    protocols: [coil20, coil20-36]
    preprocess: [pca, downsample]
    methods: [euler-src]
    vary: {gamma: [0.1, 0.3, 0.5, 0.7, 0.9, 1.1, 1.3, 1.5, 1.7, 1.9]}
  - name: robustness
    title: Accuracy under corruption of the test images
    protocols: [yaleb-lights, ar-clean, yaleb-shadows]  # the last is tested as it is
    preprocess: [pca]  # downsampling would mix the noise into every pixel
    methods: [src, rsr, euler-src, robust-src, rsr-regions, orientation-src]
    vary:
      - {protocols: &clean [yaleb-lights, ar-clean], corruption: pixels, level: [0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9]}
      - {protocols: *clean, corruption: [salt-and-pepper, block], level: [0, 0.1, 0.3, 0.5, 0.7, 0.9]}
      - {protocols: *clean, corruption: lighting, level: [0, 0.3, 0.6, 0.9]}
  - name: noise
    title: Euler SRC against γ under noise
    protocols: *clean
    preprocess: [pca]
    methods: [euler-src]
    vary:
      - {corruption: pixels, level: 0.7, gamma: &gammas [0.5, 1, 1.3, 1.6, 1.9, 2]}
      - {corruption: salt-and-pepper, level: 0.5, gamma: *gammas}
