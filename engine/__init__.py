"""Everything that knows no chat platform and no trade."""
