"""A language model as router, planner and writer. Imported only when a model is set."""
