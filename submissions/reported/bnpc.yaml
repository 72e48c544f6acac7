format: 1
paper: Saha et al. (2024)
citation: >-
  Saha, Nobin, Chowdhury, Mobin, Amin and Kar (2024). BnPC: A Gold Standard Corpus for
  Paraphrase Detection in Bangla, and its Evaluation. BUCC.
tables:
  - title: Table 5
    reproduce_as: bnpc
    metrics: [weighted_precision, weighted_recall, weighted_f1]
    rows:
      - {name: "Random", model: "baseline/random",
         train_on: [], scores: {bnpc: [50.56, 50.67, 49.62]}}
      - {name: "Majority", model: "baseline/majority",
         train_on: [bnpc], scores: {bnpc: [34.86, 59.04, 43.83]}}
      - {name: "BLEU", model: "baseline/bleu",
         train_on: [bnpc], scores: {bnpc: [76.95, 76.76, 76.10]}}
      - {name: "METEOR", model: "baseline/meteor",
         train_on: [bnpc], scores: {bnpc: [77.28, 77.40, 77.08]}}
      - {name: "SVM U", model: "baseline/svm:U",
         train_on: [bnpc], scores: {bnpc: [76.67, 75.97, 74.93]}}
      - {name: "SVM B", model: "baseline/svm:B",
         train_on: [bnpc], scores: {bnpc: [74.59, 73.67, 72.21]}}
      - {name: "SVM T", model: "baseline/svm:T",
         train_on: [bnpc], scores: {bnpc: [73.88, 66.36, 59.46]}}
      - {name: "SVM U+B", model: "baseline/svm:U+B",
         train_on: [bnpc], scores: {bnpc: [76.30, 75.82, 74.90]}}
      - {name: "SVM U+B+T", model: "baseline/svm:U+B+T",
         train_on: [bnpc], scores: {bnpc: [76.42, 75.90, 74.95]}}
      - {name: "SVM C2", model: "baseline/svm:C2",
         train_on: [bnpc], scores: {bnpc: [79.07, 78.62, 77.97]}}
      - {name: "SVM C3", model: "baseline/svm:C3",
         train_on: [bnpc], scores: {bnpc: [78.61, 78.41, 77.87]}}
      - {name: "SVM C4", model: "baseline/svm:C4",
         train_on: [bnpc], scores: {bnpc: [78.06, 77.76, 77.12]}}
      - {name: "SVM C5", model: "baseline/svm:C5",
         train_on: [bnpc], scores: {bnpc: [77.52, 76.97, 76.12]}}
      - {name: "SVM C2+C3", model: "baseline/svm:C2+C3",
         train_on: [bnpc], scores: {bnpc: [78.72, 78.41, 77.80]}}
      - {name: "SVM C2+C3+C4", model: "baseline/svm:C2+C3+C4",
         train_on: [bnpc], scores: {bnpc: [78.19, 77.98, 77.40]}}
      - {name: "SVM C2+C3+C4+C5", model: "baseline/svm:C2+C3+C4+C5",
         train_on: [bnpc], scores: {bnpc: [78.39, 78.12, 77.52]}}
      - {name: "SVM U+C2", model: "baseline/svm:U+C2",
         train_on: [bnpc], scores: {bnpc: [79.22, 78.77, 78.11]}}
      - {name: "SVM U+C2+C3", model: "baseline/svm:U+C2+C3",
         train_on: [bnpc], scores: {bnpc: [78.73, 78.34, 77.68]}}
      - {name: "SVM U+C2+C3+C4", model: "baseline/svm:U+C2+C3+C4",
         train_on: [bnpc], scores: {bnpc: [78.47, 78.05, 77.36]}}
      - {name: "SVM all n-grams", model: "baseline/svm:U+B+T+C2+C3+C4+C5",
         train_on: [bnpc], scores: {bnpc: [78.26, 77.76, 77.01]}}
      - {name: "SVM E", model: "baseline/svm:E",
         train_on: [bnpc], scores: {bnpc: [77.53, 77.04, 76.24]}}
      - {name: "SVM U+C2+E", model: "baseline/svm:U+C2+E",
         train_on: [bnpc], scores: {bnpc: [78.83, 78.19, 77.41]}}
      - {name: "bangla-bert-base (zero-shot)", model: "sagorsarker/bangla-bert-base", mode: zero-shot,
         train_on: [], scores: {bnpc: [51.54, 58.68, 45.02]}}
      - {name: "mBERT (zero-shot)", model: "google-bert/bert-base-multilingual-cased", mode: zero-shot,
         train_on: [], scores: {bnpc: [26.39, 48.87, 23.82]}}
      - {name: "XLM-RoBERTa (zero-shot)", model: "FacebookAI/xlm-roberta-base", mode: zero-shot,
         train_on: [], scores: {bnpc: [34.86, 59.04, 43.83]}}
      - {name: "sahajBERT (zero-shot)", model: "neuropark/sahajBERT", mode: zero-shot,
         train_on: [], scores: {bnpc: [55.29, 48.85, 46.85]}}
      - {name: "BanglaBERT (zero-shot)", model: "csebuetnlp/banglabert", mode: zero-shot,
         train_on: [], scores: {bnpc: [59.67, 51.92, 48.79]}}
      - {name: "gpt-3.5-turbo (zero-shot)", model: "api/gpt-3.5-turbo", mode: zero-shot,
         upstream: gpt-3.5-zero-shot,
         train_on: [], scores: {bnpc: [71.69, 62.27, 51.51]}}
      - {name: "gpt-3.5-turbo (few-shot)", model: "api/gpt-3.5-turbo", mode: few-shot,
         upstream: gpt-3.5-four-shot,
         train_on: [bnpc], scores: {bnpc: [80.53, 80.63, 80.53]}}
      - {name: "bangla-bert-base", model: "sagorsarker/bangla-bert-base", mode: finetune,
         train_on: [bnpc], scores: {bnpc: [75.85, 76.04, 75.75]}}
      - {name: "mBERT", model: "google-bert/bert-base-multilingual-cased", mode: finetune,
         train_on: [bnpc], scores: {bnpc: [82.54, 82.42, 82.47]}}
      - {name: "XLM-RoBERTa", model: "FacebookAI/xlm-roberta-base", mode: finetune,
         train_on: [bnpc], scores: {bnpc: [86.11, 86.08, 85.96]}}
      - {name: "sahajBERT", model: "neuropark/sahajBERT", mode: finetune,
         train_on: [bnpc], scores: {bnpc: [86.55, 86.37, 86.19]}}
      - {name: "BanglaBERT", model: "csebuetnlp/banglabert", mode: finetune,
         train_on: [bnpc], scores: {bnpc: [87.92, 87.95, 87.91]}}
  - title: Table 8
    reproduce_as: bangla-cross
    suite: bangla-cross
    metrics: [weighted_precision, weighted_recall, weighted_f1]
    rows:
      - {name: "sahajBERT", model: "neuropark/sahajBERT", mode: finetune,
         train_on: [bnpc],
         scores: {bnpc: [86.55, 86.37, 86.19], banglaparaphrase: [94.59, 94.18, 94.22],
                  tapaco: [86.42, 86.37, 86.24], indicnlg: [73.25, 71.81, 69.67]}}
      - {name: "sahajBERT", model: "neuropark/sahajBERT", mode: finetune,
         train_on: [banglaparaphrase],
         scores: {bnpc: [73.21, 61.31, 49.04], banglaparaphrase: [99.52, 99.54, 99.54],
                  tapaco: [98.84, 98.83, 98.82], indicnlg: [93.56, 92.87, 92.73]}}
      - {name: "sahajBERT", model: "neuropark/sahajBERT", mode: finetune,
         train_on: [tapaco],
         scores: {bnpc: [75.84, 59.11, 44.00], banglaparaphrase: [84.16, 78.35, 76.14],
                  tapaco: [100.00, 100.00, 100.00], indicnlg: [90.08, 88.07, 87.60]}}
      - {name: "sahajBERT", model: "neuropark/sahajBERT", mode: finetune,
         train_on: [indicnlg],
         scores: {bnpc: [71.02, 64.94, 57.32], banglaparaphrase: [97.61, 97.55, 97.56],
                  tapaco: [98.29, 98.22, 98.22], indicnlg: [97.18, 97.15, 97.15]}}
      - {name: "mBERT", model: "google-bert/bert-base-multilingual-cased", mode: finetune,
         train_on: [bnpc],
         scores: {bnpc: [80.61, 80.63, 80.62], banglaparaphrase: [89.85, 88.61, 88.70],
                  tapaco: [84.88, 84.54, 84.62], indicnlg: [65.14, 65.71, 63.75]}}
      - {name: "mBERT", model: "google-bert/bert-base-multilingual-cased", mode: finetune,
         train_on: [banglaparaphrase],
         scores: {bnpc: [72.66, 62.38, 51.57], banglaparaphrase: [99.23, 99.23, 99.23],
                  tapaco: [89.60, 87.91, 87.48], indicnlg: [78.83, 70.35, 65.22]}}
      - {name: "mBERT", model: "google-bert/bert-base-multilingual-cased", mode: finetune,
         train_on: [tapaco],
         scores: {bnpc: [72.36, 60.25, 46.77], banglaparaphrase: [80.67, 72.14, 67.70],
                  tapaco: [99.87, 99.87, 99.87], indicnlg: [87.28, 84.05, 83.09]}}
      - {name: "mBERT", model: "google-bert/bert-base-multilingual-cased", mode: finetune,
         train_on: [indicnlg],
         scores: {bnpc: [69.68, 65.23, 58.40], banglaparaphrase: [96.60, 96.54, 96.55],
                  tapaco: [97.96, 97.85, 97.85], indicnlg: [96.36, 96.32, 96.33]}}
  - title: Section 5.2
    reproduce_as: bnpc-english
    suite: bnpc-english
    metrics: [weighted_f1]
    rows:
      - {name: "XLM-RoBERTa", model: "FacebookAI/xlm-roberta-base", mode: finetune,
         train_on: [mrpc], scores: {mrpc: [90.78]}}
      - {name: "XLM-RoBERTa", model: "FacebookAI/xlm-roberta-base", mode: finetune,
         train_on: [parade], scores: {parade: [75.01]}}
      - {name: "XLM-RoBERTa", model: "FacebookAI/xlm-roberta-base", mode: finetune,
         train_on: [pit2015], scores: {pit2015: [88.31]}}
  - title: Human baseline
    note: >-
      Five people scored 69.48, 72.25, 74.37, 74.58 and 84.13, with a kappa of 0.47, and the best model
      87.98. Neither their 300 pairs nor their answers are public.
    metrics: [weighted_f1]
    rows:
      - {name: "People (mean of five, on 300 test pairs)", kind: human,
         train_on: [], scores: {bnpc: [74.96]}}
