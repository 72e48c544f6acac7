format: 1
name: banglaparaphrase
version: 1
description: Synthetic Bangla paraphrases, with BnPC's negatives.
language: bn
licence: CC BY-NC-SA 4.0
citation: >-
  Akil et al. (2022). BanglaParaphrase: A High-Quality Bangla Paraphrase Dataset.
  Merged with BnPC's negatives by Saha et al. (2024).
homepage: https://github.com/Mufassir-Chowdhury/BnPC
metric: weighted_f1
easy: true
caution: >-
  The negatives come from BnPC and the positives from elsewhere, so one sentence alone gives
  most labels away. A high score here does not show that a model compares sentences.
samples: 3
splits:
  train: {file: "banglaparaphrase/BUET_train_bnpc_{sample}.csv", pairs: 5919, positives: 2253}
  validation: {file: "banglaparaphrase/BUET_val_bnpc_{sample}.csv", pairs: 1474, positives: 602}
  test: {file: "banglaparaphrase/BUET_test_bnpc_{sample}.csv", pairs: 1394, positives: 571}
files:
  banglaparaphrase/BUET_test_bnpc_1.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/BUET_test_bnpc_1.csv
    sha256: 0e87054685a8730733aeac5fb30d90cb9a908cbbed8af47d7bc3fb0e658ce9a2
  banglaparaphrase/BUET_test_bnpc_2.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/BUET_test_bnpc_2.csv
    sha256: f6138a34572dca6f7116d8c33a7917ab6d34c73b168c67765b9aa57672bf37c6
  banglaparaphrase/BUET_test_bnpc_3.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/BUET_test_bnpc_3.csv
    sha256: fb976fb5651a36a8fecbbff53eacb8cc08823e0bc9e24241928e2869a7998091
  banglaparaphrase/BUET_train_bnpc_1.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/BUET_train_bnpc_1.csv
    sha256: 6bd0aba6648c113c4ffd3a40101086d014008fd7625314d4d171ec1736bd7fad
  banglaparaphrase/BUET_train_bnpc_2.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/BUET_train_bnpc_2.csv
    sha256: e27b0e8a0f1d61f96a397f365965abb5a5e262e834904d9addcbec392c29fb84
  banglaparaphrase/BUET_train_bnpc_3.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/BUET_train_bnpc_3.csv
    sha256: e80987c58975682730bd21df74494dd5a52ae4313c441591cf853edec5c26d29
  banglaparaphrase/BUET_val_bnpc_1.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/BUET_val_bnpc_1.csv
    sha256: 4a27572dbdd198fd559e2e33ed37ff946cc12a825e5f27b2cbb4d093f76d7a9d
  banglaparaphrase/BUET_val_bnpc_2.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/BUET_val_bnpc_2.csv
    sha256: 1d028df86306c35e6563070b2f2fb894783cfdcbb48ca3969cde596a99b1d91e
  banglaparaphrase/BUET_val_bnpc_3.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/BUET_val_bnpc_3.csv
    sha256: 469f798bbaba98a17d81bfbc26e0d35f548c70d93a0e41ce4ae67f414f834f89
