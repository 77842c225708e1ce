"""Testing a schema on a corpus before any training."""
