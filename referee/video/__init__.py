"""Cameras, streams, files and pictures, the frame buffer, and what moved in it."""
