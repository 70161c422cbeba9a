# Tables 3-6 of Liu, Gao, Han and Wang, "Euler Sparse Representation for Image Classification", AAAI 2018.
# Accuracy in %, as [mean, deviation].
ar-exp1:
  pca: {src: [80.00, 0.49], rsr: [81.26, 0.39], euler-src: [82.98, 0.42]}
  downsample: {src: [77.80, 0.40], rsr: [79.01, 0.39], euler-src: [80.32, 0.89]}
ar-exp2:
  pca: {src: [77.74, 1.12], rsr: [81.29, 0.33], euler-src: [83.63, 0.83]}
  downsample: {src: [75.90, 0.19], rsr: [77.00, 0.29], euler-src: [77.25, 0.29]}
ar-exp3:
  pca: {src: [78.72, 0.19], rsr: [79.90, 0.20], euler-src: [81.96, 1.15]}
  downsample: {src: [76.21, 0.11], rsr: [80.23, 0.17], euler-src: [81.37, 1.14]}
coil20:
  pca: {src: [98.71, 0.77], rsr: [98.93, 0.27], euler-src: [99.28, 0.50]}
  downsample: {src: [99.05, 0.60], rsr: [99.51, 0.31], euler-src: [99.63, 0.29]}
pie:
  pca: {src: [96.76, 1.55], rsr: [97.01, 1.23], euler-src: [97.74, 1.53]}
  downsample: {src: [96.72, 1.64], rsr: [97.03, 0.91], euler-src: [97.99, 1.82]}
lfwcrop:
  pca: {src: [50.40, 3.04], rsr: [53.62, 1.01], euler-src: [55.13, 2.86]}
  downsample: {src: [51.03, 2.10], rsr: [51.06, 1.01], euler-src: [52.20, 1.86]}
