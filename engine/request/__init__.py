"""A message and its thread become one typed `Request`."""
