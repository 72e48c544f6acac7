format: 1
name: pit2015
version: 1
description: Tweets on trending topics, without the pairs that raters found debatable.
language: en
licence: None stated
citation: >-
  Xu, Callison-Burch and Dolan (2015). SemEval-2015 Task 1: Paraphrase and Semantic Similarity
  in Twitter (PIT).
homepage: https://github.com/cocoxu/SemEval-PIT2015
metric: f1
literal_tabs: true
columns:
  header: [topic_id, topic, sentence1, sentence2, label, tagged1, tagged2]
  group: topic_id
# Train and validation hold five raters' votes, and test holds one grade.
labels: {
  "(5, 0)": 1, "(4, 1)": 1, "(3, 2)": 1, "(2, 3)": null, "(1, 4)": 0, "(0, 5)": 0,
  "5": 1, "4": 1, "3": null, "2": 0, "1": 0, "0": 0
}
splits:
  train: {file: pit2015/train.data, rows: 13063}
  validation: {file: pit2015/dev.data, rows: 4727, pairs: 4142, positives: 1470}
  test: {file: pit2015/test.data, rows: 972, pairs: 838, positives: 175}
upstream_predictions:
  logistic-regression: {split: test, file: pit2015/PIT2015_BASELINE_02_LG.output, column: "1"}
files:
  pit2015/train.data:
    url: https://raw.githubusercontent.com/tochenan/Twitter-Paraphrase-and-Semantic-Similarity/7e40bff3e09ae94948a537f6918c6bb3728be33d/data/train.data
    git_blob: 797c496be739e214122987c06bfe383537f4a184
  pit2015/PIT2015_BASELINE_02_LG.output:
    url: https://raw.githubusercontent.com/cocoxu/SemEval-PIT2015/310bec1f90f0ce3b6cc115051140e34c462d9110/systemoutputs/PIT2015_BASELINE_02_LG.output
    sha256: f3d9719622e12f6bb620d630874f162395c854e6f5e85dce679771e4072c025f
  pit2015/dev.data:
    url: https://raw.githubusercontent.com/tochenan/Twitter-Paraphrase-and-Semantic-Similarity/7e40bff3e09ae94948a537f6918c6bb3728be33d/data/dev.data
    sha256: 0169127ac96b8225b183b068e67f47999495ccbf83ad4a4d640694ff780a195d
  pit2015/test.data:
    url: https://raw.githubusercontent.com/tochenan/Twitter-Paraphrase-and-Semantic-Similarity/7e40bff3e09ae94948a537f6918c6bb3728be33d/data/test.data
    sha256: 2a234da3d86a97e69b6afe7e480f772093f54bc83b11affdba618b9c19cfc1e3
