"""Pages and figures of the documents, as pictures."""
