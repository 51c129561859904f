"""Scenes, widgets and sound: draws what it is told and decides nothing."""

import os
import sys

# pygame reads these when it is imported or started.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
# Drawing is done in memory; sending it through OpenGL costs a core where that is emulated.
if sys.platform == "linux" and "WAYLAND_DISPLAY" not in os.environ:
    os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
# Without this, fullscreen is cropped on a scaled Windows display.
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
