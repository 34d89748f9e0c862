"""The kinds of file, and the layouts, that questions come in."""
