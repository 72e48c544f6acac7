format: 1
name: indicnlg
version: 1
description: IndicNLG's Bangla paraphrases, with BnPC's negatives.
language: bn
licence: CC BY-NC 4.0 for the paraphrases, and CC BY-NC-SA 4.0 for BnPC's negatives
citation: >-
  Kumar et al. (2022). IndicNLG Benchmark.
  Merged with BnPC's negatives by Saha et al. (2024).
homepage: https://github.com/Mufassir-Chowdhury/BnPC
metric: weighted_f1
easy: true
caution: >-
  The negatives come from BnPC and the positives from elsewhere, so one sentence alone gives
  most labels away. A high score here does not show that a model compares sentences.
samples: 3
splits:
  train: {file: "indicnlg/indic_train_bnpc_{sample}.csv", pairs: 5919, positives: 2253}
  validation: {file: "indicnlg/indic_val_bnpc_{sample}.csv", pairs: 1394, positives: 571}
  test: {file: "indicnlg/indic_test_bnpc_{sample}.csv", pairs: 1394, positives: 571}
files:
  indicnlg/indic_test_bnpc_1.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/indic_test_bnpc_1.csv
    sha256: 342e5583e4ea077f1d8535e437ed7e9a271c14d6397860582c931c6eada4b919
  indicnlg/indic_test_bnpc_2.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/indic_test_bnpc_2.csv
    sha256: 257dd5c0ec45e2aa43047ecc5cc11908f1279dd021f5e983b3f3cd96b1cc8ae9
  indicnlg/indic_test_bnpc_3.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/indic_test_bnpc_3.csv
    sha256: b0f962c7c1329a60848401d2c7f4ecbf960c57e6e64098f5277fd95c9e1c3ac0
  indicnlg/indic_train_bnpc_1.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/indic_train_bnpc_1.csv
    sha256: 48af5f3206f26cc9c88a2a9068e12d4535b8076f2d03c5553f7717484a82d34f
  indicnlg/indic_train_bnpc_2.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/indic_train_bnpc_2.csv
    sha256: 1da5a00c3ddd8d130a9a7065736e0a4cbe9ec6ccae53dba1bc64840ba93c3f70
  indicnlg/indic_train_bnpc_3.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/indic_train_bnpc_3.csv
    sha256: b4757693aba5e5fc568c6e4a991fc3b8ab7d2b8472d96e7a3a7065e67d800063
  indicnlg/indic_val_bnpc_1.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/indic_val_bnpc_1.csv
    sha256: e3cc1e7a25e35f268d966b9eb96c8e9179f413b24785fddfc3ac77b4d07e0be9
  indicnlg/indic_val_bnpc_2.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/indic_val_bnpc_2.csv
    sha256: 2e673fec5d253e0fb49d699c1c94f85d771840a9bec98fa81e777abf71fda5f1
  indicnlg/indic_val_bnpc_3.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/indic_val_bnpc_3.csv
    sha256: 6785a966405d4737edd6e048d6d81f03aef6405dd77d0f4579a48d9f750b6ab1
