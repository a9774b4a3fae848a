"""Copy the built site into a user's folder, and change only the files that we wrote there."""

import json
import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..browser.runtime import adopt_runtime, runtime_folder, runtimes_in
from ..lessons.paths import digest, source_files
from ..models.local.errors import LocalModelError
from .ask_vectors import vectors_for_site
from .building import BuildError, built_site
from .notices import NOTICES_FILE, with_model_notices
from .served_model import files_of_the_embedder, files_of_the_model

MANIFEST = ".toolcourse-site"
"""Lists each file that we wrote, with a digest of its contents."""

MANIFEST_VERSION = 1
GENERATED_ASSET = re.compile(
    r"assets/(course|runtime)-[0-9a-f]{10}/.+\.(m?js|css|json|wasm|zip|bin)"
)


def write_site(target: Path, *, with_model: bool) -> None:
    """Write the site into a folder that is new, is empty, or holds an earlier build."""
    target.mkdir(parents=True, exist_ok=True)
    if not (target / MANIFEST).exists() and any(target.glob("[!.]*")):
        raise BuildError(f"{target} holds other files. Name a new or an empty folder.")
    old_files = _read_manifest(target)
    _reuse_runtime(target, old_files)
    site = built_site()
    if runtimes_in(target) and not runtimes_in(site):
        raise BuildError(
            f"{target} is unchanged: its cells run in the page, and the new build's would not. "
            "The page's Python could not be fetched, for the reason above."
        )
    sources = source_files(site)
    with tempfile.TemporaryDirectory() as work:
        # Where cells do not run, nothing could ask the model.
        if with_model and runtimes_in(site):
            sources |= _model_files(target) | vectors_for_site(site)
            notices = with_model_notices(sources[NOTICES_FILE].read_text("utf-8"))
            sources[NOTICES_FILE] = Path(work, NOTICES_FILE)
            sources[NOTICES_FILE].write_bytes(notices.encode())
        _replace_files(target, old_files, sources)


def _replace_files(target: Path, old_files: dict[str, str], sources: Mapping[str, Path]) -> None:
    new_files = {name: _digest_of(path) for name, path in sources.items()}
    _check_nothing_is_in_the_way(target, old_files, new_files)

    # Copy first and rename afterwards, so that a full disk leaves the old site whole.
    with tempfile.TemporaryDirectory(dir=target, prefix=".toolcourse-") as work:
        copy = Path(work, "site")
        for name, source in sources.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy / name)
        # If we are interrupted from here on, the next build must know both sets of files as ours.
        _write_manifest(target, old_files | new_files, Path(work))
        # Assets go first, so that no page refers to one that is not there yet.
        for name in sorted(new_files, key=lambda name: not name.startswith("assets/")):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).replace(target / name)
        for name in old_files.keys() - new_files.keys():
            _remove_if_unchanged(target, name, old_files[name])
        _write_manifest(target, new_files, Path(work))


def _model_files(target: Path) -> dict[str, Path]:
    """The language model and the embedding model, by each file's path in the site."""
    files: dict[str, Path] = {}
    for model in (files_of_the_model(), files_of_the_embedder()):
        try:
            prepared = source_files(model.prepare())
        except LocalModelError as error:
            raise BuildError(
                f"{error} {target} is unchanged. For a site with no live model, add --no-model."
            ) from None
        files |= {f"{model.site_folder}/{name}": path for name, path in prepared.items()}
    return files


def _read_manifest(target: Path) -> dict[str, str]:
    """The digest of each file that an earlier build wrote, by its path in the site."""
    path = target / MANIFEST
    if not path.exists():
        return {}
    if _has_empty_manifest(target):
        return _generated_assets(target)
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["version"] != MANIFEST_VERSION:
            raise BuildError(f"{target} was built by a newer toolcourse. Name another folder.")
        return dict(manifest["files"])
    except ValueError, LookupError, TypeError:
        raise BuildError(f"{path} is damaged. Name a new or an empty folder.") from None


def _write_manifest(target: Path, files: Mapping[str, str], work: Path) -> None:
    text = json.dumps({"version": MANIFEST_VERSION, "files": files}, indent=0, sort_keys=True)
    (work / MANIFEST).write_text(text, "utf-8")
    (work / MANIFEST).replace(target / MANIFEST)


def _has_empty_manifest(target: Path) -> bool:
    """toolcourse 0.1 marked its folder with an empty file, and did not list what it wrote."""
    return (target / MANIFEST).is_file() and (target / MANIFEST).stat().st_size == 0


def _generated_assets(target: Path) -> dict[str, str]:
    """With no list to go by, these are the only files that are certainly ours to remove."""
    script_folders = [path.parent for path in target.glob("assets/course-*/library.json")]
    files = {}
    for folder in [*script_folders, *runtimes_in(target)]:
        for path in source_files(folder).values():
            name = path.relative_to(target).as_posix()
            if GENERATED_ASSET.fullmatch(name):
                files[name] = _digest_of(path)
    return files


def _reuse_runtime(target: Path, old_files: Mapping[str, str]) -> None:
    """If the cache lacks the runtime, take it from the old site. That needs no network."""
    if runtime_folder().is_dir():
        return
    folder = f"assets/{runtime_folder().name}/"
    names = [name for name in old_files if name.startswith(folder)]
    is_intact = all(_is_unchanged(target, name, old_files[name]) for name in names)
    if names and is_intact:
        adopt_runtime({name.removeprefix(folder): target / name for name in names})


def _check_nothing_is_in_the_way(
    target: Path, old_files: Mapping[str, str], new_files: Mapping[str, str]
) -> None:
    ours_to_replace = new_files if _has_empty_manifest(target) else old_files
    for name in new_files:
        path = target / name
        in_the_way = [folder for folder in path.parents if folder.is_file()]
        if path.is_dir() or (path.exists() and name not in ours_to_replace):
            in_the_way.append(path)
        if in_the_way:
            raise BuildError(
                f"{in_the_way[0]} is not from an earlier build, and the site needs its place. "
                "Move it and build again. Nothing was changed."
            )


def _remove_if_unchanged(target: Path, name: str, written_digest: str) -> None:
    if not _is_unchanged(target, name, written_digest):
        return
    (target / name).unlink()
    with suppress(OSError):  # rmdir refuses a folder that still holds something.
        for folder in Path(name).parents[:-1]:
            (target / folder).rmdir()


def _is_unchanged(target: Path, name: str, written_digest: str) -> bool:
    path = target / name
    is_inside = path.resolve().is_relative_to(target.resolve())
    return is_inside and path.is_file() and _digest_of(path) == written_digest


def _digest_of(path: Path) -> str:
    return digest([path.read_bytes()])
