"""What does the reading behind a `Reader`."""
