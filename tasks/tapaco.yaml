format: 1
name: tapaco
version: 1
description: Tatoeba's Bangla paraphrases, with BnPC's negatives.
language: bn
licence: CC BY 2.0 for the paraphrases, and CC BY-NC-SA 4.0 for BnPC's negatives
citation: >-
  Scherrer (2020). TaPaCo: A Corpus of Sentential Paraphrases for 73 Languages.
  Merged with BnPC's negatives by Saha et al. (2024).
homepage: https://github.com/Mufassir-Chowdhury/BnPC
metric: weighted_f1
easy: true
caution: >-
  The negatives come from BnPC and the positives from elsewhere, so one sentence alone gives
  most labels away. A high score here does not show that a model compares sentences.
  Most of its test positives also follow from pairs in train.
splits:
  train: {file: "tapaco/TaPaCo_train.csv", pairs: 3490, positives: 1328}
  validation: {file: "tapaco/TaPaCo_val.csv", pairs: 869, positives: 355}
  test: {file: "tapaco/TaPaCo_test.csv", pairs: 822, positives: 337}
files:
  tapaco/TaPaCo_test.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/TaPaCo_test.csv
    sha256: b25de593df6b32ee9ee2ceda47cd1d925cf3de884444c9ab0920f63dbe0b30d8
  tapaco/TaPaCo_train.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/TaPaCo_train.csv
    sha256: 8901607e00b634d7019aef2533c140c9d4dac7e6e2e1c9fd4018161c7a81f949
  tapaco/TaPaCo_val.csv:
    url: https://raw.githubusercontent.com/Mufassir-Chowdhury/BnPC/951507109777520e59440a0707ff8a5163055b9f/Cross%20Validation%20Datasets/TaPaCo_val.csv
    sha256: 4470ef0f9f159d71093955cbc5444e107cb9168544ba9aada50ec82495dcdf8d
