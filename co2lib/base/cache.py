"""Finished pieces of work, kept on disk so that an interrupted job resumes."""

import functools
import hashlib
import io
import multiprocessing
import os
import platform
import shutil
import uuid
import warnings
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from types import FunctionType
from typing import Any

import joblib
import numpy as np
from platformdirs import user_cache_dir

LIBRARY = Path(__file__).parent.parent
PACKAGES = (
    *("numpy", "numba", "scipy", "pandas", "scikit-learn", "statsmodels", "matplotlib"),
    *("torch", "xgboost", "xgboost-cpu", "optuna", "cmaes"),
)
Folder = str | os.PathLike[str]
_KNOWN_CODE = ("co2lib", "sklearn", "xgboost")
_HEX = "[0-9a-f]"


class CacheWarning(UserWarning):
    """The cache cannot be written to. The work goes on, but would not resume."""


def default_folder() -> Path:
    """Where the book keeps its cache and downloads: `CO2LIB_CACHE`, or the user's cache folder."""
    return Path(os.environ.get("CO2LIB_CACHE") or user_cache_dir("co2lib")).resolve()


@functools.cache
def versions() -> dict[str, str]:
    """The versions of everything that can change a result."""
    found = {"python": platform.python_version()}
    for package in ("co2lib", *PACKAGES):
        try:
            found[package] = version(package)
        except PackageNotFoundError:
            continue
    return found


@functools.cache
def source_digest(*parts: str) -> str:
    """A digest of the library's files: of those in the named folders, or of all."""
    digest = hashlib.sha256(repr(versions()).encode())
    for folder in [LIBRARY / part for part in parts] or [LIBRARY]:
        for path in sorted(folder.rglob("*")):
            inside = path.relative_to(LIBRARY)
            if path.is_file() and not {"__pycache__", "_book"} & set(inside.parts):
                digest.update(inside.as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


def is_library_code(value: Any) -> bool:
    """Whether `value` is free of a user's own code, which a cache's key cannot see."""
    if isinstance(value, dict | list | tuple):
        return all(map(is_library_code, value.values() if isinstance(value, dict) else value))
    if isinstance(value, np.ndarray):
        return value.dtype != object
    if isinstance(value, int | float | str | np.generic | Path | None):
        return True
    owner = value if isinstance(value, type | FunctionType) else type(value)
    known = str(owner.__module__).split(".")[0] in _KNOWN_CODE and "<" not in owner.__qualname__
    return known and (owner is value or is_library_code(getattr(value, "__dict__", {})))


class Cache:
    """Named arrays under a key, for one `kind` of result. `parts` names the source behind them.

    With no folder, or one that is full or unusable, nothing is kept. An entry is written whole or
    not at all and carries a checksum, so jobs can share a folder and a damaged entry counts as
    missing. Entries of other versions of the source are deleted.
    """

    def __init__(self, folder: Folder | None, kind: str, *parts: str) -> None:
        self.folder, self._failed = None, False
        if folder is not None:
            self.folder = Path(folder, f"co2lib-{kind}-{source_digest(*parts)[:16]}")
            with suppress(OSError):
                for other in Path(folder).glob(f"co2lib-{kind}-{_HEX * 16}"):
                    if other != self.folder:
                        shutil.rmtree(other, ignore_errors=True)
                for loose in Path(folder).glob(f"{_HEX * 40}.entry"):  # as version 0.1 kept them
                    loose.unlink()

    def get(self, key: Any) -> dict[str, Any] | None:
        """The entry under `key`, if there is a sound one. The key `None` is never found."""
        try:
            stored = path.read_bytes() if (path := self._path(key)) else b""
        except OSError:
            return None
        checksum, content = stored[:32], stored[32:]
        if hashlib.sha256(content).digest() != checksum:
            return None
        return dict(np.load(io.BytesIO(content)))

    def put(self, key: Any, arrays: Mapping[str, Any]) -> None:
        if (path := self._path(key)) is None or self._failed:
            return
        buffer = io.BytesIO()
        np.savez(buffer, **arrays)
        content = buffer.getvalue()
        draft = path.with_suffix(f".{uuid.uuid4().hex}.draft")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(hashlib.sha256(content).digest() + content)
            draft.replace(path)
        except OSError as error:
            self._failed = True
            with suppress(OSError):
                draft.unlink()
            if not multiprocessing.parent_process():  # every worker would repeat it
                message = f"Going on without the cache in {path.parents[1]}: {error.strerror}."
                warnings.warn(message, CacheWarning, stacklevel=2)

    def _path(self, key: Any) -> Path | None:
        if self.folder is None or key is None:
            return None
        return self.folder / f"{joblib.hash(key, hash_name='sha1')}.entry"
