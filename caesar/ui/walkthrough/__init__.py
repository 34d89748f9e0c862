"""The parts of the Walkthrough page."""
