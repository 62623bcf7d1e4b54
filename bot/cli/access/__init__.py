"""What `shoptalk access` prints. Each verdict comes from the code that judges a real question."""
