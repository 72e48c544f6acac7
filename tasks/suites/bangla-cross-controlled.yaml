format: 1
name: bangla-cross-controlled
description: Table 8's corpora, with negatives that one sentence alone does not give away.
metric: weighted_f1
tasks: [bnpc, banglaparaphrase-controlled, tapaco-controlled, indicnlg-controlled]
