"""Scenes, widgets and sound: draws what it is told and decides nothing."""
