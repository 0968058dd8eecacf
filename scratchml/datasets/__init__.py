"""Getting data: the table reader, the catalogue of real measurements, and bundled tables."""
