"""Mentions, candidates and relations, and their storage on a Doc."""
