"""Gives the mentions of a reading their roles."""
