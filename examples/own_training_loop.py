"""Your own Trainer, through to a submission: python own_training_loop.py MODEL TASK

It needs accelerate: pip install accelerate
"""

import sys

import transformers

import harness

model_name, task = sys.argv[1:]
transformers.set_seed(0)
tokenizer = transformers.AutoTokenizer.from_pretrained(model_name)
data = harness.load_task(task).to_datasets()
data = data.map(lambda row: tokenizer(row["sentence1"], row["sentence2"], truncation=True))

trainer = transformers.Trainer(
    transformers.AutoModelForSequenceClassification.from_pretrained(model_name, num_labels=2),
    transformers.TrainingArguments(
        "checkpoints",
        num_train_epochs=2,
        per_device_train_batch_size=32,
        eval_strategy="epoch",
        save_strategy="epoch",
        load_best_model_at_end=True,
        metric_for_best_model="weighted_f1",
    ),
    train_dataset=data["train"],
    eval_dataset=data["validation"],
    processing_class=tokenizer,
    compute_metrics=harness.compute_metrics,
)
trainer.train()

logits = trainer.predict(data["test"].remove_columns("label")).predictions
print(harness.score(logits.argmax(axis=1), task, name="My model", output="my-model.json"))
print("Add it to the board with: harness submit my-model.json")
