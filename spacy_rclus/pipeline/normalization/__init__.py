"""Parsing the normalized text of a Doc, in place of or in addition to the text as the user has it."""
