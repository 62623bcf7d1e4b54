"""Actions in Slack: confirm, approve, undo."""
