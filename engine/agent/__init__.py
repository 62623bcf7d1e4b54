"""The loop, its guards, tools, planners and skills."""
