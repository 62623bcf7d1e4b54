"""What waits for a person: reviews, approvals, kept answers."""
