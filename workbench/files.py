"""Where the workbench keeps things, and how it writes them."""

import os
from pathlib import Path
from uuid import uuid4

import pooch

# In a checkout this is its root; in an installation, the `fsrepro` package. Both have the same folders.
ROOT = Path(__file__).resolve().parents[1]
SCALES = ("quick", "standard", "full")
STATUS_FILE = "status.json"  # what a notebook tells its runner about the data that it had


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("FSREPRO_CACHE") or pooch.os_cache("fsrepro")).expanduser() / name


def job_cache() -> Path:
    return Path(os.environ.get("FSREPRO_JOB_CACHE") or cache_folder("jobs")).expanduser()


def is_cached(path: Path) -> bool:
    """A crash of the machine can leave a renamed file empty."""
    return path.exists() and path.stat().st_size > 0


def results_file(root: Path, key: str) -> Path:
    return root / "reproductions" / "results" / f"{key}.csv"


def write_atomically(path: Path, content: bytes | str) -> None:
    """A reader, or a run that is killed, sees the old file or the new one and never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid4().hex}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
