"""Candidate generation and modality."""
