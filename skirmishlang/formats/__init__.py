"""The files that we store, each with a format version."""
