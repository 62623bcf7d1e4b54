"""Evidence to reply; the citation and number checks."""
