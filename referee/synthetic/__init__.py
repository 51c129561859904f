"""Posed hands and scripted scenes, for the demo, the tests and training."""
