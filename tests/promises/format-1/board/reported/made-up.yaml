format: 1
paper: No paper; this row is made up for the tests
citation: None.
tables:
  - title: Table 1
    metrics: [weighted_f1]
    rows:
      - {name: A reported row, train_on: [kept], scores: {kept: [50.0]}}
