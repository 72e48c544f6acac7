format: 1
name: bnpc-human
version: 1
description: A fixed, stratified 300 of BnPC's test pairs, for people and models alike.
language: bn
licence: CC BY-NC-SA 4.0
citation: >-
  Saha, Nobin, Chowdhury, Mobin, Amin and Kar (2024). BnPC: A Gold Standard Corpus for
  Paraphrase Detection in Bangla, and its Evaluation. BUCC.
homepage: https://github.com/Mufassir-Chowdhury/BnPC
metric: weighted_f1
derived: {source: bnpc, method: sample, size: 300}
splits:
  test: {pairs: 300, positives: 123}
