"""One person's turn in one thread, from message to stored reply."""
