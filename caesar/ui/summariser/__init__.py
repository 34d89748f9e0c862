"""The parts of the Summariser page."""
