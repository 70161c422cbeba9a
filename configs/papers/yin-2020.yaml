# Yin and Wu, "Class-specific residual constraint non-negative representation for pattern classification",
# Journal of Electronic Imaging 29(2), 2020, Tables 1-2. They call LRC NSC.
cite: Yin and Wu (2020)
tables:
  - name: baselines
    title: Baselines, beside Tables 1-2 of Yin and Wu (2020)
    note: >-
      AR's split is theirs, and Extended Yale B's random splits are ours. They give no settings for ProCRC, SRC or the SVM.
      Add src-tuned or linear-svm-tuned for a stronger rival.
    protocols: [ar-sessions, yaleb-54x48]
    preprocess: [pca]
    vary:
      - {protocols: [ar-sessions], dimensions: [54, 120, 300]}
      - {protocols: [yaleb-54x48], dimensions: [84, 150, 300]}
    methods: [lrc, crc, nrc, crnrc, procrc, src, linear-svm]
    published:
      lrc: [70.7, 75.5, 76.1, 91.2, 95.3, 96.6]
      crc: [80.3, 90.1, 93.8, 95.0, 96.3, 97.8]
      nrc: [85.2, 91.3, 93.3, 96.7, 97.2, 98.4]
      crnrc: [85.7, 91.3, 94.0, 96.8, 97.3, 98.4]
      procrc: [81.4, 90.7, 93.7, 93.4, 95.3, 96.2]
      src: [82.1, 88.3, 90.3, 95.5, 96.9, 97.7]
      linear-svm: [81.6, 89.3, 91.6, 93.4, 95.8, 96.9]
    also: {procrc-tuned: procrc, src-tuned: src, linear-svm-tuned: linear-svm}
