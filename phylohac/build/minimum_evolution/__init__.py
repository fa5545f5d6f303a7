"""Balanced minimum evolution (Desper and Gascuel 2002)."""
