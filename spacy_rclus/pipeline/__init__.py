"""One spaCy component a file. They hold no maths: that is in `labeling` and `models`."""
