"""The proof of an all-clear: every number like the serial is accounted for, and nothing on its part is unread."""
