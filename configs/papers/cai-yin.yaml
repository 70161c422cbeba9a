# Cai and Yin, "A sparsity augmented probabilistic…", Table 3.
cite: Cai and Yin
tables:
  - name: cai-yin-yaleb
    title: "Table 3: Extended Yale B as 504 random faces, trained on 20 a person"
    note: Their projection and splits could not be had, so ours are drawn anew. Their LC-KSVD has 400 atoms, and ours 418.
    protocols: [yaleb-random]
    preprocess: [random]
    set: {train_per_class: 20, lc-ksvd.atoms: 11, lc-ksvd.nonzeros: 50}
    methods: [crc, src, lc-ksvd, fddl]
    published: {crc: 94.77, src: 93.18, lc-ksvd: 91.48, fddl: 92.32}
