"""`fsrepro compare`."""

import argparse
from pathlib import Path
from typing import Any

from ..user_files.options import add_file_options, check_output, read_problem

OPTIONS = ("methods", "n_features", "n_clusters", "repeats", "time_limit", "n_jobs", "scheduler", "random_state")


def add_parser(commands: Any) -> None:
    parser = commands.add_parser("compare", help="compare methods on your own file, and write a report")
    parser.set_defaults(command=_compare)
    add_file_options(parser)
    add = parser.add_argument
    add("--methods", nargs="+", metavar="NAME", help="the selectors (default: those that suit the data)")
    add("-k", dest="n_features", type=int, metavar="N", help="how many features to keep (default: 10, at most half)")
    add("--clusters", dest="n_clusters", type=int, metavar="N", help="for unsupervised methods (default: 2)")
    add("--repeats", type=int, metavar="N", help="of the 5-fold cross-validation (default: 2)")
    add("--time-limit", type=float, metavar="SECONDS", help="for each method (default: 120)")
    add("--jobs", dest="n_jobs", type=int, metavar="N", help="worker processes (default: every core)")
    add("--scheduler", metavar="tcp://HOST:PORT", help="run on this Dask cluster, which is sent your data")
    add("--seed", dest="random_state", type=int, metavar="N", help="the first seed (default: 0)")
    add("--out", type=Path, metavar="DIR", help="where to write (default: <the file's name>_comparison)")


def _compare(arguments: argparse.Namespace) -> int:
    from .comparison import OUTPUTS, compare_on
    from .page import readable

    folder = arguments.out or Path(f"{Path(arguments.file).stem}_comparison")
    for name in OUTPUTS:
        check_output(folder / name, arguments)
    problem = read_problem(arguments)
    folder.mkdir(parents=True, exist_ok=True)  # fails now, not after the run
    options = {name: value for name in OPTIONS if (value := getattr(arguments, name)) is not None}
    comparison = compare_on(problem, **options)
    paths = comparison.write(folder)
    table = readable(comparison.summary[[comparison.score, "gain", "beats_random", "n_selected", "stability"]])
    print(*comparison.notes, "", table.to_string(index_names=False), "", sep="\n")
    for name, message in comparison.failures.items():
        print(f"{name} failed. {message}")
    print(comparison.verdict, f"Wrote {' and '.join(map(str, paths))}.", sep="\n")
    return int(comparison.features.empty and bool(comparison.failures))
