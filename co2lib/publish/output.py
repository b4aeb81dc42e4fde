"""Putting a command's files in place without harming anything else in the folder."""

import hashlib
import json
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from co2lib.base.checks import InputError

MANIFEST = ".co2lib-files.json"
# By command, each file's checksum. Format 1 listed names alone, so its checksums are None.
Written = dict[str, dict[str, str | None]]


class OutputFolder:
    """A folder in which one command, the `owner`, replaces only what it wrote itself."""

    def __init__(self, path: Path, owner: str, inputs: Iterable[Path] = ()) -> None:
        self.path, self.owner = path, owner
        self.inputs = [each for each in inputs if each.exists()]

    def check(self, patterns: Iterable[str]) -> None:
        """Fail now, not after the work, if files with such names could not be written."""
        existing = next(p for p in (self.path, *self.path.absolute().parents) if p.exists())
        try:
            tempfile.TemporaryFile(dir=existing).close()
        except OSError as error:
            raise InputError(f"Cannot write to {self.path}: {error.strerror}.") from error
        written = self._written()
        found = [path for each in patterns for path in sorted(self.path.glob(each))]
        names = [path.relative_to(self.path).as_posix() for path in found if not path.is_dir()]
        self._check_replaceable([*names, *written.get(self.owner, ())], written)

    def publish(self, files: Mapping[str, bytes]) -> None:
        """Write the files, and remove those that the owner wrote last time and has no more.

        Everything is written beside its place first, so a failure or a full disk changes nothing.
        """
        written = self._written()
        stale = written.get(self.owner, {}).keys() - files.keys()
        self._check_replaceable([*files, *stale], written)
        others = {
            who: {name: digest for name, digest in names.items() if name not in files}
            for who, names in written.items()
        }
        ours = {name: _checksum(content) for name, content in sorted(files.items())}
        manifest = {"format": 2, "files": others | {self.owner: ours}}
        write_together(self.path, {**files, MANIFEST: json.dumps(manifest).encode()})
        for path in (self.path / name for name in stale):
            if path.resolve().is_relative_to(self.path.resolve()):
                with suppress(OSError):
                    path.unlink(missing_ok=True)
                    path.parent.rmdir()

    def is_whole(self, name: str) -> bool:
        """Whether the owner wrote that file last time, and all that it wrote is still there."""
        ours = self._written().get(self.owner, {})
        return name in ours and all((self.path / each).exists() for each in ours)

    def _written(self) -> Written:
        path = self.path / MANIFEST
        if not path.exists():
            return {}
        try:
            stored = json.loads(path.read_bytes())
            if "format" not in stored:
                return {owner: dict.fromkeys(names) for owner, names in stored.items()}
            return {owner: dict(names) for owner, names in stored["files"].items()}
        except (ValueError, TypeError, AttributeError, KeyError):
            raise InputError(
                f"{path} is damaged, so co2lib cannot tell its own files from yours. "
                "Delete it, or choose another --out."
            ) from None

    def _check_replaceable(self, names: Iterable[str], written: Written) -> None:
        for name in names:
            if (self.path / name).exists() and (fault := self._objection(name, written)):
                advice = "Move it, or choose another --out."
                raise InputError(f"Will not replace {self.path / name}: {fault}. {advice}")

    def _objection(self, name: str, written: Written) -> str | None:
        path, ours = self.path / name, written.get(self.owner, {})
        if path.is_dir():
            return "it is a folder"
        if any(path.samefile(each) for each in self.inputs):
            return "it is this command's input"
        if name.startswith("html/") and (self.path / "html" / ".buildinfo").exists():
            return None  # Sphinx generated that site, perhaps under plain `jupyter-book build`
        if name in ours:
            unchanged = ours[name] in (None, _checksum(path.read_bytes()))
            return None if unchanged else "it has been changed since co2lib wrote it"
        owner = next((who for who, names in written.items() if name in names), None)
        return f"it belongs to `co2lib {owner}`" if owner else "co2lib did not write it"


def write_together(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace all of the files, or none."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".draft-") as drafts:
            moves = {Path(drafts, str(k)): folder / name for k, name in enumerate(files)}
            for (draft, target), content in zip(moves.items(), files.values()):
                target.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(content)
            try:
                _move(moves)
            except KeyboardInterrupt:
                _move(moves)  # half old and half new would be worse than a moment's delay
                raise
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error


def _move(moves: dict[Path, Path]) -> None:
    for draft, target in moves.items():
        if draft.exists():
            draft.replace(target)


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
