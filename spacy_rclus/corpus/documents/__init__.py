"""HTML, PDF, Word and e-mail files, as records whose text has Markdown's blocks and no inline markup."""
