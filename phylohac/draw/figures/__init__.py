"""Figures for print, drawn by matplotlib: one module a kind."""

from phylohac.draw.backend import import_matplotlib

import_matplotlib()
