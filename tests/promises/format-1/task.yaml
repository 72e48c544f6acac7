citation: Made for the tests.
format: 1
language: en
licence: CC0
metric: weighted_f1
name: kept
recipe:
  batch_size: 16
  epochs: 3
  learning_rate: 0.003
  patience: 0
splits:
  test:
    file: test.csv
  train:
    file: train.csv
  validation:
    file: validation.csv
version: 1
