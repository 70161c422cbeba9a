# Yang, Qian, Luo, Zhang and Gao, "Nuclear norm based matrix regression…", preprint, Table 1 and Figure 13.
cite: Yang et al. (NMR preprint)
tables:
  - name: yang-nmr-ar
    title: "Table 1: AR with real disguises"
    note: &note Their CRC was tuned. The figures beside RRC are those of its forerunner, RSC.
    protocols: [ar-sunglasses, ar-scarves]
    preprocess: [none]
    methods: &methods [lrc, crc, robust-src, cesr, rrc, nmr]
    published:
      lrc: [92.8, 30.7]
      crc: [93.5, 63.6]
      robust-src: [94.4, 57.6]
      cesr: [95.0, 33.5]
      rrc: [89.2, 66.8]
      nmr: [96.9, 73.5]
    also: {crc-tuned: crc}
  - name: yang-nmr-shadows
    title: Extended Yale B under shadows, trained on subset 1 (their Figure 13)
    note: *note
    protocols:
      - name: yaleb-1-4
        label: Extended Yale B, subset 4
        data: &yaleb {name: yaleb, size: [96, 84]}
        split: {condition: {name: subset, train: [1], test: [4]}}
      - name: yaleb-1-5
        label: Extended Yale B, subset 5
        data: *yaleb
        split: {condition: {name: subset, train: [1], test: [5]}}
    preprocess: [none]
    methods: *methods
    published:
      lrc: [87.6, 42.2]
      crc: [88.0, 35.7]
      robust-src: [78.4, 28.8]
      cesr: [36.8, 22.2]
      rrc: [80.3, 36.7]
      nmr: [90.2, 47.9]
    also: {crc-tuned: crc}
