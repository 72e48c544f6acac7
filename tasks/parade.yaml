format: 1
name: parade
version: 1
description: Definitions from computer science, which take domain knowledge to compare.
language: en
licence: None stated
citation: >-
  He et al. (2020). PARADE: A New Dataset for Paraphrase Identification Requiring Computer
  Science Domain Knowledge.
homepage: https://github.com/heyunh2015/PARADE_dataset
metric: weighted_f1
literal_tabs: true
columns: {sentence1: Definition1, sentence2: Definition2, label: Binary labels}
splits:
  train: {file: parade/PARADE_train.txt, pairs: 7550, positives: 3504}
  validation: {file: parade/PARADE_validation.txt, pairs: 1275, positives: 624}
  test: {file: parade/PARADE_test.txt, pairs: 1357, positives: 650}
files:
  parade/PARADE_test.txt:
    url: https://raw.githubusercontent.com/heyunh2015/PARADE_dataset/ee0daf026a79f3285c27be8f933393fdadbf3533/PARADE_test.txt
    sha256: d443bfb378dc4ac81d1333657a49ce1d4256e8f477b662ff55323b45b6f73250
  parade/PARADE_train.txt:
    url: https://raw.githubusercontent.com/heyunh2015/PARADE_dataset/ee0daf026a79f3285c27be8f933393fdadbf3533/PARADE_train.txt
    sha256: c763561a7e6e2ec2b127b023ff9e4e0134dcdd3320f77da14dad426308cc5ddb
  parade/PARADE_validation.txt:
    url: https://raw.githubusercontent.com/heyunh2015/PARADE_dataset/ee0daf026a79f3285c27be8f933393fdadbf3533/PARADE_validation.txt
    sha256: 7bbe251519a256c30e2bab86b90adeee2e3dc0254e99b0df95f679f8b2bb6a49
