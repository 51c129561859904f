"""The unattended party loop, driven by hands alone."""
