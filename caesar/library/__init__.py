"""What a program or a notebook calls, beside the reader: `caesar.analyse` and `caesar.charts`."""

from caesar.library import charts
from caesar.library.analysis import Analysis, analyse

__all__ = ["Analysis", "analyse", "charts"]
