"""Files as people save them, and CSV files that open right in R and in a spreadsheet.

Importing this package loads nothing heavy. ``formats.File`` turns any file into cells.
"""

from ca_mesa.tables.cells import number_in, plain_spelling
from ca_mesa.tables.errors import Doubt, FileError
from ca_mesa.tables.output import as_csv, save_table
from ca_mesa.tables.text import TextFile

__all__ = ["Doubt", "FileError", "TextFile", "as_csv", "number_in", "plain_spelling", "save_table"]
