"""An analysis as figures, and its questions as a list."""
