"""One writer for each export format. `docs/graph.md` describes them."""
