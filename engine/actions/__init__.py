"""Actions: a planner can only propose one; a stored state machine does the rest."""
