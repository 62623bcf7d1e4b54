"""Makes the database hold exactly one folder's documents."""
