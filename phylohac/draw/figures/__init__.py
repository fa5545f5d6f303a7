"""Figures for print, drawn by matplotlib: one module a kind."""
