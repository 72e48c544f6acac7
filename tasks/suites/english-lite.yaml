format: 1
name: english-lite
description: The English matrix on samples, for machines with no GPU.
metric: macro_f1
# The paper's rate and batch size would give these small sets too few steps to learn.
recipe: {learning_rate: 2e-5, batch_size: 32, epochs: 3}
tasks: [mrpc, qqp-lite, paws-lite]
combined: true
