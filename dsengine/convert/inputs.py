"""Working out a job from the paths given: images, folders, manifests, PAGfx.ini and Tiled maps."""

from collections.abc import Iterable
from pathlib import Path

from dsengine.convert.images import FORMATS
from dsengine.convert.settings import ImageSettings, Job, PaletteSettings, file_entry
from dsengine.errors import BadFileError, DsError

MANIFEST_NAME = "art.toml"
_MAP_SUFFIXES = (".tmx", ".tmj")
PREVIEW_SUFFIX = ".preview.png"


def list_folder(folder: Path) -> list[Path]:
    """Return what a folder holds, in the same order on every system."""
    try:
        return sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError as error:
        raise BadFileError(folder, f"cannot be read ({error.strerror}). Check the path.") from error


def is_map(path: Path) -> bool:
    """Whether a file is taken for a Tiled map. One that ends in .json must be asked for by name."""
    return path.suffix.lower() in (*_MAP_SUFFIXES, ".json")


def is_art(path: Path) -> bool:
    """Whether a file in a folder is an image or a map, and neither hidden nor our own preview."""
    name = path.name.lower()
    is_passed_over = name.startswith(".") or name.endswith(PREVIEW_SUFFIX)
    return name.endswith((*FORMATS, *_MAP_SUFFIXES)) and not is_passed_over and not path.is_dir()


def plan(paths: Iterable[Path], image: ImageSettings, palette: PaletteSettings) -> Job:
    """Join the jobs of all the inputs. `image` and `palette` hold wherever they say nothing."""
    total = Job([], {}, [])
    for path in dict.fromkeys(paths):
        job = _plan_one(path, image, palette)
        if not job.entries:
            raise BadFileError(path, "has no images. Add BMP, PNG, PCX, GIF or TGA files to it.")
        for name, settings in job.palettes.items():
            if total.palettes.setdefault(name, settings) != settings:
                raise DsError(f"{path} defines palette {name!r} a second time. Rename one of them.")
        total.entries.extend(job.entries)
        total.notes.extend(job.notes)
        total = total._replace(pack_name=total.pack_name or job.pack_name)
    for entry in total.entries:
        total.palettes.setdefault(entry.settings.palette, palette)
    return total


def _plan_one(path: Path, image: ImageSettings, palette: PaletteSettings) -> Job:
    if path.is_dir():
        files = list_folder(path)
        manifest = next((file for file in files if file.name.lower() == MANIFEST_NAME), None)
        if manifest is None:
            return Job([file_entry(file, image) for file in files if is_art(file)], {}, [])
        path = manifest
    # The readers are imported on demand, because a short conversion is mostly start-up.
    if path.suffix.lower() == ".toml":
        from dsengine.convert.manifest import read_manifest

        art = [file for file in list_folder(path.parent) if is_art(file)]
        return read_manifest(path, art, image, palette)
    if path.suffix.lower() == ".ini":
        from dsengine.convert.pagfx.ini import ini_job

        return ini_job(path, image, palette)
    if path.suffix.lower() == ".dspack":
        raise BadFileError(path, "is converted already. `dsengine unpack` gives its images back.")
    return Job([file_entry(path, image)], {}, [])
