"""Opens a document or a section, and shows it in parts."""
