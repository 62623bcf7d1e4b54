"""A local stand-in for Slack, with a browser page: the demo and the tests' peer."""
