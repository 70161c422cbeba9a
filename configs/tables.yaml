# What `euler-bench table NAME` prints. The columns are the paper's three methods unless `methods` is given.
"3":
  title: "Table 3: AR, with PCA"
  protocols: [ar-exp1, ar-exp2, ar-exp3]
  preprocess: [pca]
"4":
  title: "Table 4: AR, downsampled"
  protocols: [ar-exp1, ar-exp2, ar-exp3]
  preprocess: [downsample]
"5":
  title: "Table 5: COIL-20, PIE and LFWCrop, with PCA"
  protocols: [coil20, pie, lfwcrop]
  extra_protocols: [coil20-36]
  preprocess: [pca]
"6":
  title: "Table 6: COIL-20, PIE and LFWCrop, downsampled"
  protocols: [coil20, pie, lfwcrop]
  extra_protocols: [coil20-36]
  preprocess: [downsample]
summary:
  title: The paper's six protocols
  protocols: [ar-exp1, ar-exp2, ar-exp3, coil20, pie, lfwcrop]
  preprocess: [pca, downsample]
  in_paper: false
tuned:
  title: The paper's methods, with its fixed settings and tuned on each training set
  protocols: [ar-exp1, ar-exp2, ar-exp3, coil20, pie, lfwcrop]
  preprocess: [pca, downsample]
  methods: [src, rsr, euler-src, src-tuned, rsr-tuned, euler-src-tuned]
  in_paper: false
extended:
  title: "Beyond the paper: baselines, and euler-bench's own Orientation SRC"
  note: The paper has only SRC, RSR and Euler SRC.
  protocols: [ar-exp1, ar-exp2, ar-exp3, coil20, pie, lfwcrop]
  preprocess: [pca]  # under which Orientation SRC takes whole images
  methods: [src, rsr, euler-src, nn, linear-svm, lrc, crc, procrc, nrc, crnrc, rsr-regions, orientation-src]
  in_paper: false
baselines:
  title: Baselines, beside Tables 1-2 of Yin and Wu (2020)
  note: >-
    AR's split is theirs, and Extended Yale B's random splits are ours. Add src-tuned or linear-svm-tuned for a stronger rival.
  protocols: [ar-sessions, yaleb-54x48]
  preprocess: [pca]
  dimensions: {ar-sessions: [54, 120, 300], yaleb-54x48: [84, 150, 300]}
  methods: [lrc, crc, nrc, crnrc, procrc, src, linear-svm]
  in_paper: false
