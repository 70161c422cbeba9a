# Published accuracies in %, as [mean, deviation] or a mean alone. A row holds for a built-in protocol with one
# preprocessing, under the settings in `set`.
rows:
# Tables 3-6 of Liu, Gao, Han and Wang, "Euler Sparse Representation for Image Classification", AAAI 2018.
- {protocol: ar-exp1, preprocess: pca, figures: {src: [80.00, 0.49], rsr: [81.26, 0.39], euler-src: [82.98, 0.42]}}
- {protocol: ar-exp1, preprocess: downsample, figures: {src: [77.80, 0.40], rsr: [79.01, 0.39], euler-src: [80.32, 0.89]}}
- {protocol: ar-exp2, preprocess: pca, figures: {src: [77.74, 1.12], rsr: [81.29, 0.33], euler-src: [83.63, 0.83]}}
- {protocol: ar-exp2, preprocess: downsample, figures: {src: [75.90, 0.19], rsr: [77.00, 0.29], euler-src: [77.25, 0.29]}}
- {protocol: ar-exp3, preprocess: pca, figures: {src: [78.72, 0.19], rsr: [79.90, 0.20], euler-src: [81.96, 1.15]}}
- {protocol: ar-exp3, preprocess: downsample, figures: {src: [76.21, 0.11], rsr: [80.23, 0.17], euler-src: [81.37, 1.14]}}
- {protocol: coil20, preprocess: pca, figures: {src: [98.71, 0.77], rsr: [98.93, 0.27], euler-src: [99.28, 0.50]}}
- {protocol: coil20, preprocess: downsample, figures: {src: [99.05, 0.60], rsr: [99.51, 0.31], euler-src: [99.63, 0.29]}}
- {protocol: pie, preprocess: pca, figures: {src: [96.76, 1.55], rsr: [97.01, 1.23], euler-src: [97.74, 1.53]}}
- {protocol: pie, preprocess: downsample, figures: {src: [96.72, 1.64], rsr: [97.03, 0.91], euler-src: [97.99, 1.82]}}
- {protocol: lfwcrop, preprocess: pca, figures: {src: [50.40, 3.04], rsr: [53.62, 1.01], euler-src: [55.13, 2.86]}}
- {protocol: lfwcrop, preprocess: downsample, figures: {src: [51.03, 2.10], rsr: [51.06, 1.01], euler-src: [52.20, 1.86]}}

# Tables 1-2 of Yin and Wu, "Class-specific residual constraint non-negative representation for pattern
# classification", Journal of Electronic Imaging 29(2), 2020. They call LRC NSC. They give no settings for ProCRC,
# SRC or the SVM, so those figures stand for the tuned methods too.
- &yin
  protocol: ar-sessions
  preprocess: pca
  set: {dimensions: 54}
  figures: {lrc: 70.7, crc: 80.3, nrc: 85.2, crnrc: 85.7, procrc: 81.4, src: 82.1, linear-svm: 81.6}
  also: {procrc-tuned: procrc, src-tuned: src, linear-svm-tuned: linear-svm}
  note: The paper here is Yin and Wu (2020), who give no settings for ProCRC, SRC or the SVM.
- <<: *yin
  protocol: ar-sessions
  set: {dimensions: 120}
  figures: {lrc: 75.5, crc: 90.1, nrc: 91.3, crnrc: 91.3, procrc: 90.7, src: 88.3, linear-svm: 89.3}
- <<: *yin
  protocol: ar-sessions
  set: {dimensions: 300}
  figures: {lrc: 76.1, crc: 93.8, nrc: 93.3, crnrc: 94.0, procrc: 93.7, src: 90.3, linear-svm: 91.6}
- <<: *yin
  protocol: yaleb-54x48
  set: {dimensions: 84}
  figures: {lrc: 91.2, crc: 95.0, nrc: 96.7, crnrc: 96.8, procrc: 93.4, src: 95.5, linear-svm: 93.4}
- <<: *yin
  protocol: yaleb-54x48
  set: {dimensions: 150}
  figures: {lrc: 95.3, crc: 96.3, nrc: 97.2, crnrc: 97.3, procrc: 95.3, src: 96.9, linear-svm: 95.8}
- <<: *yin
  protocol: yaleb-54x48
  set: {dimensions: 300}
  figures: {lrc: 96.6, crc: 97.8, nrc: 98.4, crnrc: 98.4, procrc: 96.2, src: 97.7, linear-svm: 96.9}

# The SRC of Wright, Yang, Ganesh, Sastry and Ma (PAMI 31(2), 2009), as printed by Yang, Zhang, Yang and Zhang,
# IEEE Transactions on Image Processing 22(5), 2013.
- &wright
  protocol: yaleb-lights
  preprocess: none
  set: {corruption: pixels, level: 0.6}
  figures: {robust-src: 99.3}
  note: The paper here is Wright et al. (2009), as printed by Yang et al. (2013).
- {<<: *wright, set: {corruption: pixels, level: 0.7}, figures: {robust-src: 90.7}}
- {<<: *wright, set: {corruption: pixels, level: 0.8}, figures: {robust-src: 37.5}}
- {<<: *wright, set: {corruption: pixels, level: 0.9}, figures: {robust-src: 7.1}}
