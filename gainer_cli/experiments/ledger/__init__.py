"""The ledger of results: a record of each finished run, kept under version control."""
