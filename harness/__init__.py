"""A benchmark for paraphrase identification in Bangla and English."""
