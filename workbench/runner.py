"""Reproduces papers: runs their notebooks, and decides where the outputs may go."""

import json
import os
import pickle
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from joblib import Parallel, cpu_count, delayed
from tqdm import tqdm

from .catalogue import Entry
from .files import ROOT, STATUS_FILE, is_cached, job_cache, results_file, write_atomically
from .fingerprint import notebook_key
from .notebooks import execute
from .report import check_replaceable, write_report
from .results import read_results
from .threads import ONE_THREAD
from .views import outcome

Files = dict[Path, bytes]  # by their paths under an output folder


@dataclass
class Runner:
    """Writes under `out`. With `update`, a standard run that had exactly the pinned data writes into the checkout."""

    out: Path
    scale: str = "standard"
    jobs: int | None = None
    update: bool = False
    job_cache: Path | None = None
    pdf: bool = False
    scheduler: str | None = None

    failed: list[str] = field(default_factory=list)
    written: dict[str, Path] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)
    incomplete: set[str] = field(default_factory=set)
    offline: bool = False

    def run(self, entries: Sequence[Entry]) -> None:
        """One failing paper does not stop the others."""
        if self.out.resolve() == ROOT:
            raise ValueError("--out must not be the checkout, whose results only a complete standard run may replace.")
        if self.update and not (ROOT / "pyproject.toml").exists():
            raise ValueError("--update needs a checkout. In an installation, use --out.")
        check_replaceable(self.out)
        if self.scheduler:
            from .cluster import Cluster

            with Cluster(self.scheduler) as cluster:
                self._reproduce_all(entries, {"FSREPRO_SCHEDULER": self.scheduler, "FSREPRO_RUN": cluster.run})
        else:
            self._reproduce_all(entries, {})
        for root in sorted(set(self.written.values())):
            print(f"Results: {write_report(root)}")
        if self.pdf and self.written:
            print(f"Figures as PDF: {self.out / 'figures'}")
        if self.missing:
            print("\nThese data sets were missing, so the sections named above were left out:")
            print("\n".join(f"  {message}" for message in self.missing.values()))
        if self.failed:
            print(f"\nFailed: {', '.join(self.failed)}", file=sys.stderr)

    def _reproduce_all(self, entries: Sequence[Entry], settings: dict[str, Any]) -> None:
        # Many notebooks share the cores best by running side by side, and a few by spreading their jobs.
        cores = self.jobs or cpu_count()
        at_once = max(1, min(cores, len(entries) // (1 if self.scale == "quick" or self.scheduler else 3)))
        settings |= {"FSREPRO_JOBS": cores // at_once, "TQDM_DISABLE": int(at_once > 1 or not sys.stderr.isatty())}
        finished = Parallel(at_once, backend="threading", return_as="generator_unordered", batch_size=1)(
            delayed(self._reproduce)(entry, settings) for entry in entries
        )
        for message in tqdm(finished, total=len(entries), unit="paper", disable=None if at_once > 1 else True):
            tqdm.write(message)
            sys.stdout.flush()

    def _reproduce(self, entry: Entry, settings: dict[str, Any]) -> str:
        started = time.monotonic()
        try:
            files, left_out = self._outputs(entry, settings)
            status = json.loads(files[Path(STATUS_FILE)])
        except Exception as error:
            self.failed.append(entry.key)
            return f"{entry.key} failed: {error}"
        self.missing |= status["missing"]
        self.offline |= status["unreachable"]
        if left_out or status["supplied"]:
            self.incomplete.add(entry.key)
        root = ROOT if self.update and self.scale == "standard" and entry.key not in self.incomplete else self.out
        _publish(entry, files, root)
        for path in files:
            if path.match("figures/*/*.pdf"):  # never into the checkout
                write_atomically(self.out / path, files[path])
        self.written[entry.key] = root
        summary = outcome(read_results(results_file(root, entry.key)))
        lines = [f"{entry.key} ({time.monotonic() - started:.0f} s). {summary}"]
        return "\n".join(lines + [f"  left out: {heading}" for heading in left_out])

    def _outputs(self, entry: Entry, settings: dict[str, Any]) -> tuple[Files, list[str]]:
        """What a notebook writes, and the sections that it left out. One that had its data runs only after a change."""
        key = notebook_key(ROOT / entry.notebook, entry.key, self.scale, self.pdf)
        cached = (self.job_cache or job_cache()) / "notebooks" / f"{key}.pickle"
        if is_cached(cached):
            return pickle.loads(cached.read_bytes()), []
        with TemporaryDirectory(prefix="fsrepro-") as temporary:
            stage = Path(temporary)
            notebook, left_out = execute(ROOT / entry.notebook, stage, self._environment(stage, settings))
            paths = [stage / STATUS_FILE, results_file(stage, entry.key), *stage.glob("figures/*/*")]
            if not paths[0].exists():
                raise ValueError("The notebook must end with study.finish().")
            files = {path.relative_to(stage): path.read_bytes() for path in paths} | {entry.notebook: notebook.encode()}
        if not left_out:
            write_atomically(cached, pickle.dumps(files))
        return files, left_out

    def _environment(self, stage: Path, settings: dict[str, Any]) -> dict[str, str]:
        environment = os.environ | {"FSREPRO_SCALE": self.scale, "FSREPRO_OUT": str(stage), "PYTHONHASHSEED": "0"}
        for name in ("FSREPRO_DATA", "FSREPRO_CACHE"):  # the kernel runs in another folder
            if environment.get(name):
                environment[name] = str(Path(environment[name]).expanduser().resolve())
        optional = settings | {
            "FSREPRO_JOB_CACHE": self.job_cache,
            "FSREPRO_OFFLINE": int(self.offline),  # one wait for the network is enough
            "FSREPRO_PDF": int(self.pdf),
        }
        return environment | ONE_THREAD | {name: str(value) for name, value in optional.items() if value}


def _publish(entry: Entry, files: Files, root: Path) -> None:
    figures = {path for path in files if path.match("figures/*/*.png")}
    for path in (entry.notebook, results_file(Path(), entry.key), *figures):
        write_atomically(root / path, files[path])
    if root == ROOT:
        for path in root.glob(f"figures/{entry.key}/*.png"):
            if path.relative_to(root) not in figures:
                path.unlink()
