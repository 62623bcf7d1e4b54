"""One reader for each file format. Each turns bytes into a flat list of headings, blocks and links."""
