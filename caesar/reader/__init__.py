"""From a passage and a question to a `Reading`."""
