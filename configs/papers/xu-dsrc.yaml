# Xu, Zhong, Yang, You and Zhang, "A new discriminative sparse representation method…", IEEE Transactions on
# Neural Networks and Learning Systems, Tables I-II.
cite: Xu et al. (DSRC)
tables:
  - name: xu-dsrc-orl
    title: ORL at 56×46, trained on each person's first images
    protocols:
      - name: orl-first-2
        label: ORL, first 2
        data: &orl {name: orl, size: [56, 46]}
        split: {shots: [{train: 1-2, test: 3-10}]}
      - name: orl-first-3
        label: ORL, first 3
        data: *orl
        split: {shots: [{train: 1-3, test: 4-10}]}
      - name: orl-first-4
        label: ORL, first 4
        data: *orl
        split: {shots: [{train: 1-4, test: 5-10}]}
      - name: orl-first-5
        label: ORL, first 5
        data: *orl
        split: {shots: [{train: 1-5, test: 6-10}]}
      - name: orl-first-6
        label: ORL, first 6
        data: *orl
        split: {shots: [{train: 1-6, test: 7-10}]}
    note: Their CRC is nearer ours at α = 0.01, which crc-tuned chooses.
    preprocess: [none]
    methods: [crc, dsrc]
    published:
      crc: [83.44, 86.08, 89.17, 88.50, 91.87]
      dsrc: [86.88, 89.64, 94.17, 94.50, 95.00]
    also: {crc-tuned: crc}
