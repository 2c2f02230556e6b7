"""The `fsrepro` command. Each subcommand imports what it needs, so that the others start quickly."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from . import select_command
from .catalogue import Entry, entries, find, surveys
from .cite import command as cite
from .comparing import command as compare
from .files import ROOT, SCALES, results_file


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments = parser.parse_args(argv)
    try:
        return arguments.command(arguments)
    except (ValueError, OSError) as error:
        print(f"fsrepro: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nfsrepro: interrupted. The same command resumes from the finished jobs.", file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="fsrepro", description="Feature-selection papers, reproduced.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("list", help="the papers, with their keys and selectors").set_defaults(command=_list)

    reproduce = commands.add_parser("reproduce", help="run papers' notebooks, and write their results and figures")
    check = commands.add_parser("check", help="rerun papers without the cache, and fail if their results have moved")
    for subparser, command in ((reproduce, _reproduce), (check, _check)):
        subparser.set_defaults(command=command)
        subparser.add_argument("keys", nargs="*", metavar="KEY", help="a paper's key")
        subparser.add_argument("--all", action="store_true", help="every paper")
        subparser.add_argument("--out", type=Path, metavar="DIR", help="where to write (default: under build/)")
        subparser.add_argument("--jobs", type=int, metavar="N", help="worker processes (default: every core)")
        subparser.add_argument("--scheduler", metavar="tcp://HOST:PORT", help="run the jobs on this Dask cluster")
    reproduce.add_argument("--scale", choices=SCALES, default="standard", help="how much to run (default: standard)")
    reproduce.add_argument(
        "--update", action="store_true", help="let a standard run that has its data replace the checkout's results"
    )
    reproduce.add_argument("--pdf", action="store_true", help="also write the figures as vector PDF, under --out")
    cite.add_parser(commands)
    compare.add_parser(commands)
    select_command.add_parser(commands)
    return parser


def _chosen(arguments: argparse.Namespace) -> list[Entry]:
    if bool(arguments.keys) == arguments.all:
        raise ValueError("Name the papers, or give --all. `fsrepro list` shows the keys.")
    if arguments.jobs is not None and arguments.jobs < 1:
        raise ValueError(f"--jobs must be at least 1, not {arguments.jobs}.")
    if arguments.all:
        return entries() + surveys()
    named = {survey.key: survey for survey in surveys()}
    return [named.get(key) or find(key) for key in dict.fromkeys(arguments.keys)]


def _list(arguments: argparse.Namespace) -> int:
    rows = [("KEY", "FAMILY", "EVIDENCE", "SELECTORS")]
    for entry in entries():
        rows.append((entry.key, entry.family, entry.paper.evidence, " ".join(cls.__name__ for cls in entry.estimators)))
    rows += [(survey.key, survey.family, "", "") for survey in surveys()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))
    return 0


def _reproduce(arguments: argparse.Namespace) -> int:
    from .runner import Runner

    out = arguments.out or Path("build", arguments.scale)
    runner = Runner(
        out, arguments.scale, arguments.jobs, arguments.update, pdf=arguments.pdf, scheduler=arguments.scheduler
    )
    runner.run(_chosen(arguments))
    return int(bool(runner.failed))


def _check(arguments: argparse.Namespace) -> int:
    from .drift import drifts
    from .results import read_results
    from .runner import Runner

    with TemporaryDirectory(prefix="fsrepro-") as empty_cache:
        out = arguments.out or Path("build", "check")
        runner = Runner(out, jobs=arguments.jobs, job_cache=Path(empty_cache), scheduler=arguments.scheduler)
        runner.run(_chosen(arguments))
    problems = [f"{key}: not checked, as the data were not the pinned ones" for key in sorted(runner.incomplete)]
    for key in sorted(runner.written.keys() - runner.incomplete):
        committed, fresh = (read_results(results_file(root, key)) for root in (ROOT, runner.out))
        problems += [f"{key}: {line}" for line in drifts(committed, fresh)]
    print("\n".join(problems) or f"No drift in {len(runner.written)} paper(s).")
    return int(bool(problems or runner.failed))
