"""The workflow's stages, as plain functions of a `Project`. Each reads the files of those before it."""
