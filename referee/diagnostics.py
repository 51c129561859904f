"""The result of one check of a machine or a room."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    topic: str
    result: str
    remedy: str = ""  # empty when all is well
