"""Words, numbers and identifiers as people type them."""
