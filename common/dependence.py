"""The two ways in which the streaming filters measure dependence: by correlation, and by counting states.

A measure turns a block into a table, scores the table's columns, and hands out those that a method wants to hold.
Such held columns are dense, and come as the rows of an array.
"""

from typing import Any

import numpy as np
from scipy import special

from .arrays import Floats, Ints
from .checks import check_choice, check_number
from .codes import Codes
from .columns import Columns
from .compiled import compiled
from .discretizers import Discretizer
from .encoding import encode
from .information import conditional_mutual_information, mutual_information, symmetrical_uncertainty
from .inputs import Data, Target
from .moments import standardize
from .stream import FeatureStream

COLLINEAR = 1e-10  # a column with a smaller share of its variance left is a combination of the others


class Correlation:
    """|r|, tested by Fisher's z. Held columns are centred, and have length 1.

    Three or more classes have no order, so they enter as indicators: r is then the multiple correlation of a feature
    with them, and its test is the F test.
    """

    dtype = np.float64

    def __init__(self, data: Data, alpha: float) -> None:
        self.n_rows, self.alpha = data.n_rows, alpha
        Y = data.y[:, None] if data.classes is None else data.y[:, None] == np.arange(1, len(data.classes))
        self.target = np.ascontiguousarray(np.linalg.qr(standardize(Y.astype(float)))[0].T)

    def table(self, block: Data) -> Columns:
        return Columns.of(block.X)

    def columns(self, table: Columns, which: Ints) -> Floats:
        return np.ascontiguousarray(standardize(_rows(table, which).T).T / np.sqrt(self.n_rows))

    def relevance(self, table: Columns) -> Floats:
        return np.minimum(np.linalg.norm(cosines(table, self.target), axis=0), 1)

    def between(self, table: Columns, held: Floats) -> Floats:
        """|r(g, f)|, with a row for each held g and a column for each f of the table."""
        return np.abs(cosines(table, held))

    def conditional(self, A: Floats, B: Floats) -> Floats:
        """|r(a, y | b)|, with a row for each a and a column for each b. It is 0 where it is undefined."""
        r, along_a, along_b = A @ B.T, A @ self.target.T, B @ self.target.T
        free_a, free_b = 1 - (along_a**2).sum(axis=1), 1 - (along_b**2).sum(axis=1)
        # The variance that a has left given b, and given b and y.
        before = 1 - r**2
        after = free_a[:, None] - (r - along_a @ along_b.T) ** 2 / np.where(free_b > COLLINEAR, free_b, np.inf)
        return np.sqrt(np.clip(1 - after / np.maximum(before, COLLINEAR), 0, 1)) * (before > COLLINEAR)

    def critical(self, n_given: int) -> float:
        """The smallest significant |r| given so many features: √(n − |T| − 3) atanh|r| = z_{1−α/2}."""
        q = len(self.target)
        spare = self.n_rows - n_given - (3 if q == 1 else q + 1)
        if spare <= 0:
            return np.inf
        if q == 1:
            return np.tanh(-special.ndtri(self.alpha / 2) / np.sqrt(spare))
        return np.sqrt(1 - special.betaincinv(spare / 2, q / 2, self.alpha))


class Counts:
    """Symmetrical uncertainty or, without `normalized`, mutual information in bits. Held columns are states."""

    dtype = np.int32

    def __init__(self, data: Data, discretizer: str | Discretizer | None, *, normalized: bool = True) -> None:
        self.n_rows, self.y, self.discretizer = data.n_rows, data.y, discretizer
        self.strength = symmetrical_uncertainty if normalized else mutual_information

    def table(self, block: Data) -> Codes:
        return encode(block, self.discretizer)

    def columns(self, table: Codes, which: Ints) -> Ints:
        return _rows(table.states, which)

    def relevance(self, table: Codes) -> Floats:
        return self.strength(table, self.y)

    def between(self, table: Codes, held: Ints) -> Floats:
        """A row for each held g, and a column for each f of the table."""
        return np.reshape([self.strength(table, g) for g in held], (len(held), table.n_features))

    def conditional(self, A: Ints, B: Ints) -> Floats:
        """I(a; y | b) in bits, with a row for each a and a column for each b."""
        table = Codes(Columns.of(A.T), A.max(axis=1).astype(np.int64) + 1)
        return np.column_stack([conditional_mutual_information(table, self.y, b) for b in B])


class DependenceStream(FeatureStream):
    """A stream whose `test` chooses between the two measures. Only "discrete" takes categories and missing values."""

    test: str
    alpha: float
    target: str
    discretizer: str | Discretizer | None

    @property
    def takes_categories(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.test == "discrete"

    @property
    def _target(self) -> Target:
        return "numbers" if self.target == "numbers" else "classes"

    def _measure(self, data: Data) -> Any:
        check_choice("test", self.test, ("fisher-z", "discrete"))
        check_choice("target", self.target, ("classes", "numbers") if self.test == "fisher-z" else ("classes",))
        alpha = check_number("alpha", self.alpha, high=1, above=True)
        return Correlation(data, alpha) if self.test == "fisher-z" else Counts(data, self.discretizer)


def cosines(table: Columns, directions: Floats, *, centred: bool = True) -> Floats:
    """The cosine of each unit row of `directions` with each column, and 0 for a column of length 0.

    With `centred`, the directions must have mean 0, and the cosines are correlations.
    """
    return _cosines(*table, np.ascontiguousarray(directions), centred)


@compiled(fastmath={"reassoc", "contract"})
def _cosines(values: Floats, starts: Ints, rows: Ints | None, n_rows: int, directions: Floats, centred: bool) -> Floats:
    result, scratch = np.zeros((len(directions), len(starts) - 1)), np.empty(n_rows)
    for j in range(len(starts) - 1):
        column = values[starts[j] : starts[j + 1]]
        x, zeros = scratch[: len(column)], n_rows - len(column)
        origin = column[0] if centred and not zeros else 0.0  # a large offset must not cost digits
        total = 0.0
        for i in range(len(x)):
            x[i] = column[i] - origin
            total += x[i]
        mean = total / n_rows if centred else 0.0
        squares = zeros * mean**2
        for i in range(len(x)):
            squares += (x[i] - mean) ** 2
        if squares > 0:
            for k in range(len(directions)):
                direction, product = directions[k], 0.0
                for i in range(len(x)):
                    product += x[i] * direction[i if rows is None else rows[starts[j] + i]]
                result[k, j] = product / np.sqrt(squares)
    return result


def _rows(table: Columns, which: Ints) -> Any:
    return np.array([table.column(j) for j in which.tolist()], table.values.dtype).reshape(-1, table.n_rows)
