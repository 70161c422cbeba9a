# Yang, Zhang, Yang and Zhang, IEEE Transactions on Image Processing 22(5), 2013, Tables II, IV and V.
# Their SRC under noise and under a block is that of Wright et al. (2009), which is robust-src.
cite: Yang et al. (2013)
tables:
  - name: yang-2013-ar
    title: "Table II: AR without occlusion"
    protocols: [ar-sessions]
    preprocess: [pca]
    vary: {dimensions: [30, 54, 120, 300]}
    methods: [nn, lrc]
    published:
      nn: [62.5, 68.0, 70.1, 71.3]
      lrc: [66.1, 70.1, 75.4, 76.0]
  - name: yang-2013-noise
    title: "Table IV: Extended Yale B under uniform noise"
    protocols: [yaleb-lights]
    preprocess: [none]
    set: {corruption: pixels}
    vary: {level: [0.6, 0.7, 0.8, 0.9]}
    methods: [nn, lrc, robust-src, cesr, rrc-l2, rrc]
    published:
      nn: [46.8, 25.4, 11.0, 4.6]
      lrc: [50.3, 26.4, 9.9, 6.2]
      robust-src: [99.3, 90.7, 37.5, 7.1]
      cesr: [96.2, 97.8, 93.8, 41.5]
      rrc-l2: [100, 99.8, 97.8, 43.3]
      rrc: [100, 100, 99.6, 67.1]
  - name: yang-2013-block
    title: "Table V: Extended Yale B under a block"
    note: Their block is a photograph of a baboon, and ours is a synthetic texture unless you set an occluder.
    protocols: [yaleb-lights]
    preprocess: [none]
    set: {corruption: block}
    vary: {level: [0.2, 0.3, 0.4, 0.5]}
    methods: [nn, lrc, robust-src, cesr, rrc-l2, rrc]
    published:
      nn: [85.4, 73.7, 62.9, 45.7]
      lrc: [95.8, 81.0, 63.8, 44.8]
      robust-src: [99.8, 98.5, 90.3, 65.3]
      cesr: [89.9, 83.9, 75.5, 57.4]
      rrc-l2: [100, 99.8, 97.6, 87.8]
      rrc: [100, 99.8, 96.7, 87.4]
