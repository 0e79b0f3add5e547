"""The one reader and writer for users' tables, in every format that docs/files.md lists."""
