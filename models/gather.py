"""Every part of the training data, fitted once and then read from the cache."""

from pathlib import Path

from models import photos, renderings
from models.samples import Sample, cached

RENDERED = "rendered-"  # before a setting's name

Parts = dict[str, list[Sample]]  # by the name of a photo set or a setting


def gather(pictures: list[photos.Photo], cache: Path, seed: int) -> Parts:
    folder, parts = cache / f"seed-{seed}", {}
    folder.mkdir(parents=True, exist_ok=True)
    for name in sorted({photo.set for photo in pictures}):
        own = [photo for photo in pictures if photo.set == name]
        jobs = [(photo, number, seed) for number, photo in enumerate(own)]
        parts[name] = cached(folder / f"{name}.npz", photos.from_photo, jobs)
    for name, setting in renderings.SETTINGS.items():
        poses = [(name, item, seed) for item in range(setting.count)]
        file = folder / f"{RENDERED}{name}.npz"
        parts[file.stem] = cached(file, renderings.from_rendering, poses)
    return parts
