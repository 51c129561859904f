"""Sheets of typed throws, as people keep them."""
