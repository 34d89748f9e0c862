"""What a researcher takes away: the rows, and tables for a paper."""
