"""The computer that CAESAR runs on: its files and its devices."""
