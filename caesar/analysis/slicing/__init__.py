"""An analysis divided into slices, and the figures and tables of each."""
