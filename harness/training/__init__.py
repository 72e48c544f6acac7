"""The fast fine-tuning loop. It sees token ids and labels, and knows nothing of tasks."""
