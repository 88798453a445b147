"""Content as tables: CSV, TSV and workbooks, in and out."""
