"""Renders Chinese and Russian requests as plain English over a catalog's own words."""
