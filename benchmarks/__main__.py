"""`python -m benchmarks [NAME ...]` prints the tables of docs/speed.md and docs/limits.md. All runs on one thread.

A benchmark offers `cases` against a peer, `footprints` of memory, or the `rows` of a table of its own.
"""

import os
import sys
from importlib import import_module
from pathlib import Path

# Before any library starts its thread pool.
for library in ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON"):
    os.environ[f"{library}_NUM_THREADS"] = "1"
os.environ["POLARS_MAX_THREADS"] = "1"

from .harness import compared, print_table  # noqa: E402
from .memory import measured  # noqa: E402

known = sorted(
    {path.stem for path in Path(__file__).parent.glob("[a-z]*.py")} - {"capped", "harness", "memory", "noise"}
)
if unknown := set(sys.argv[1:]) - set(known):
    sys.exit(f"No benchmark is named {', '.join(unknown)}. There are: {', '.join(known)}.")
modules = [import_module(f"benchmarks.{name}") for name in sys.argv[1:] or known]
# The tables that fork come first, while no peer has started a thread.
tables = [module.rows() for module in modules if hasattr(module, "rows")]
tables.append(compared(case) for module in modules for case in getattr(module, "cases", tuple)())
tables.append(measured(footprint) for module in modules for footprint in getattr(module, "footprints", tuple)())
sys.exit(int(sum(map(print_table, tables)) > 0))
