"""Other people's files: pinned by commit, checked by digest, never redistributed."""

import functools
import hashlib
import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

from co2lib.base.cache import default_folder
from co2lib.base.checks import InputError

_GITHUB = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 5


@dataclass(frozen=True)
class Download:
    filename: str
    url: str
    sha256: str
    folder: str = ""  # where an archive keeps its data files


DOWNLOADS = {
    "cec2015": Download(
        "cec15-c-code.zip",
        f"{_GITHUB}/P-N-Suganthan/CEC2015-Learning-Based/"
        "244ce94f90a407fb928730d64734c3385670560c/cec15-c-code.zip",
        "cc982e02b5804df0fe2cef3230680f29a2ae6338c904c61306212321ac8d62e1",
        "cec15-c-code/input_data/",
    ),
    "cec2020": Download(
        "Software.zip",
        f"{_GITHUB}/P-N-Suganthan/2020-Bound-Constrained-Opt-Benchmark/"
        "d8b4c52f161562cd462e9b3352885e8df6fd2e41/Software.zip",
        "08e4a8eb9dd63efa1d0750397157756240739249203fa4df701c3738ec80b0b2",
        "C version/input_data/",
    ),
    "countries": Download(
        "bp-stats-review-2021-consolidated-dataset-panel-format.csv",
        f"{_GITHUB}/joezuntz/physics-hackathon-2022/81d7e9a20f1100b5d319e43a402c895ef486a816/"
        "data/bp-stats-review-2021-consolidated-dataset-panel-format.csv",
        "92f8cb7e85665822a1e056685907470a22a03d5cb41c4b940c6c907a86033bc6",
    ),
    "flights": Download(
        "kaggle_flights_nonstop.csv",
        f"{_GITHUB}/Pigiby/Data-Management-Project/"
        "24e97bfa2b7e1daaf8444cf14a28797804ab713a/flight_data_cleansing/filtered_output.csv",
        "053161dd694174b43d155510f16d75107fa0eba0f9b09e7801a423aaf977968d",
    ),
}


def fetch(name: str) -> Path:
    """The checked file: from the folder that `CO2LIB_DATA` names, the cache, or the network."""
    download = DOWNLOADS[name]
    if (path := _supplied(download.filename)) is not None:
        if checksum(path) != download.sha256:
            raise InputError(f"{path} has the wrong checksum. Replace it with {download.url}")
        return path
    import pooch

    pooch.get_logger().setLevel("WARNING")
    try:
        fetched = pooch.retrieve(
            download.url,
            f"sha256:{download.sha256}",
            download.filename,
            default_folder() / "downloads",
            downloader=pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS),
        )
    except (OSError, ValueError) as error:
        cause = "the checksum is wrong" if "hash" in str(error) else type(error).__name__
        raise InputError(
            f"Could not download {name} ({cause}). Save {download.url} as {download.filename} "
            "in a folder, and set CO2LIB_DATA to that folder. Or do without: --offline runs the "
            "full budgets on the bundled stand-ins."
        ) from error
    return Path(fetched)


def archive_files(name: str, members: list[str], digest: str | None) -> dict[str, str]:
    """Data files of a CEC archive, or of its unpacked folder under `CO2LIB_DATA`.

    A folder is only used where `digest`, that of the files' numbers, is known.
    """
    if digest and (folder := _supplied(name)) is not None:
        if missing := [member for member in members if not (folder / member).is_file()]:
            raise InputError(f"{folder} lacks {missing[0]}. Unpack {DOWNLOADS[name].url} again.")
        files = {member: (folder / member).read_text("latin-1") for member in members}
        if numbers_digest(files) != digest:
            raise InputError(f"The files in {folder} differ from those in {DOWNLOADS[name].url}")
        return files
    with zipfile.ZipFile(fetch(name)) as archive:
        inside = DOWNLOADS[name].folder
        entries = {entry.partition(inside)[2]: entry for entry in archive.namelist()}
        if missing := [member for member in members if member not in entries]:
            raise InputError(f"The {name} archive has no {missing[0]}.")
        return {member: archive.read(entries[member]).decode("latin-1") for member in members}


def numbers_digest(files: dict[str, str]) -> str:
    """A digest that line endings and spacing do not change."""
    words = [word for name in sorted(files) for word in (name, *files[name].split())]
    return hashlib.sha256(" ".join(words).encode()).hexdigest()


def checksum(path: Path) -> str:
    status = path.stat()
    return _checksum(path.resolve(), status.st_size, status.st_ctime_ns, status.st_mtime_ns)


@functools.lru_cache
def _checksum(path: Path, *version: int) -> str:
    """A sweep asks for the same file's at every point."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _supplied(filename: str) -> Path | None:
    folder = os.environ.get("CO2LIB_DATA")
    return path if folder and (path := Path(folder, filename)).exists() else None
