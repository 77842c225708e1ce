"""Text processing that is independent of the schema: parses, lexicons, names and sampling."""
