"""Code lists every query that a question's words allow, and a fitted network says how likely each is."""
