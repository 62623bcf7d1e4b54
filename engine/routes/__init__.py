"""The router and the fixed routes; each returns evidence and facts."""
