"""What faces people: Slack, its local stand-in, and the command line."""
