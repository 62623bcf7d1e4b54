"""What comes with a message besides its typed words: photos, files, tables and forwarded messages."""
