"""Figures and games: pure, immutable, standard library only."""
