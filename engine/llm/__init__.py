"""A language model that reads, looks up and explains. Imported only when a model is set."""
