"""The prompt-tuned masked language model (RClus, section 3.4)."""
