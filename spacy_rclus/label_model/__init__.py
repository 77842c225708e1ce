"""The label matrix and the label model. They know row indices and labels, but not relations."""
