"""Where the model and the presets are, in a wheel and in a checkout."""

from pathlib import Path


def resource_path(*parts: str) -> Path:
    package = Path(__file__).resolve().parent
    installed = package.joinpath("data", *parts)
    return installed if installed.exists() else package.parent.joinpath(*parts)
