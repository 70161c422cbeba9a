# Gu, Zhang, Zuo and Feng, NIPS 2014, Table 1.
cite: Gu et al. (2014)
tables:
  - name: gu-2014-yaleb
    title: "Table 1: Extended Yale B as 504 random faces, trained on half"
    note: Their projection and split could not be had, so ours are drawn anew. LC-KSVD has an atom for each sample.
    protocols: [yaleb-random]
    preprocess: [random]
    set: {train_fraction: 0.5, lc-ksvd.atoms: 32}
    methods: [lrc, crc, src, lc-ksvd, fddl, dpl]
    published: {lrc: 94.7, crc: 97.0, src: 96.5, lc-ksvd: 96.7, fddl: 96.7, dpl: 97.5}
