"""What a program or a notebook calls, beside the reader: analyses and charts."""

from caesar.library import charts
from caesar.library.analysis import Analysis, analyse, compare

__all__ = ["Analysis", "analyse", "charts", "compare"]
