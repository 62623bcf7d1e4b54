"""The browser page: a small Slack client for the stand-in."""
