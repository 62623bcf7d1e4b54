"""Files to sections, tables, records, links and access."""
