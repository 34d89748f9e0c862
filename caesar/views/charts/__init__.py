"""Readings and curves as Plotly figures."""
