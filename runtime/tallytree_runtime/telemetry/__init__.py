"""Traces and metrics. Their libraries are imported only if a setting asks for them."""
