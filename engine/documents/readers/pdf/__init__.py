"""PDF: from placed characters back to headings, paragraphs, lists and tables."""
