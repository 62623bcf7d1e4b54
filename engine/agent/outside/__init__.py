"""Outside tools, by the Model Context Protocol."""
