"""The parts of the reader of plain tables: their files, columns, values, classes, headings and frames."""
