"""SVG renderings of a Doc, and a project's HTML report."""
