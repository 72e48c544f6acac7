format: 1
name: english-lite-rectified
description: The lite matrix with MRPC and QQP rectified.
metric: macro_f1
recipe: {learning_rate: 2e-5, batch_size: 32, epochs: 3}
tasks: [mrpc-r1, qqp-lite-r1, paws-lite]
combined: true
rectifies: english-lite
