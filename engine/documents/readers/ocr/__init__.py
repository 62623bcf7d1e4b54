"""OCR: from pixels to the placed words that the PDF layout code reads."""
