"""Pure statistics: no clock, no files, no database."""
