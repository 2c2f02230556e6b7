"""A fully grown CART tree, for committees that refit thousands of small ones.

scikit-learn's tree spends far longer on checking a few dozen rows than on splitting them.
"""

from typing import NamedTuple, Self

import numpy as np

from .arrays import Floats, Ints
from .compiled import compiled

LEAF = -1


class Tree(NamedTuple):
    """Node k sends a row to `left[k]` if its value in `column[k]` is at most `threshold[k]`, else to `left[k] + 1`.

    `counts` holds each node's training rows by class. A leaf's column is `LEAF`.
    """

    column: Ints
    threshold: Floats
    left: Ints
    counts: Ints

    @classmethod
    def grow(cls, X: Floats, rows: Ints, columns: Ints, labels: Ints, n_classes: int) -> Self:
        """Split by Gini impurity until each leaf is pure or its rows are equal. The earlier of `columns` wins a tie."""
        values = np.ascontiguousarray(X[rows[:, None], columns].T)
        return cls(*_grow(values, values.argsort(axis=1), columns, labels, n_classes))

    def leaves(self, X: Floats, rows: Ints, swapped: int = LEAF, donors: Ints | None = None) -> Ints:
        """The leaf of each row. In the column `swapped`, each row takes the value of its donor."""
        return _descend(self.column, self.threshold, self.left, X, rows, swapped, rows if donors is None else donors)

    def predict(self, X: Floats, rows: Ints, swapped: int = LEAF, donors: Ints | None = None) -> Ints:
        return self.counts.argmax(axis=1)[self.leaves(X, rows, swapped, donors)]


@compiled()
def _grow(values: Floats, order: Ints, columns: Ints, labels: Ints, n_classes: int) -> tuple[Ints, Floats, Ints, Ints]:
    """`order[f]` sorts the rows by `values[f]`. Each node owns one slice of it, the same for every f."""
    n = len(labels)
    column, threshold, left = np.full(2 * n, LEAF), np.zeros(2 * n), np.zeros(2 * n, np.int64)
    counts, starts, ends = np.zeros((2 * n, n_classes), np.int64), np.zeros(2 * n, np.int64), np.full(2 * n, n)
    spare, below = np.zeros(n, np.int64), np.zeros(n_classes, np.int64)
    node, n_nodes = 0, 1
    while node < n_nodes:
        start, end = starts[node], ends[node]
        for row in order[0, start:end]:
            counts[node, labels[row]] += 1
        f, cut = _best_cut(values, order, labels, start, end, counts[node], below)
        if f != LEAF:
            low, high = values[f, order[f, cut - 1]], values[f, order[f, cut]]
            middle = low / 2 + high / 2
            column[node], threshold[node], left[node] = columns[f], middle if middle < high else low, n_nodes
            for g in range(len(order)):
                _partition(order[g, start:end], values[f], low, spare)
            starts[n_nodes], ends[n_nodes], starts[n_nodes + 1], ends[n_nodes + 1] = start, cut, cut, end
            n_nodes += 2
        node += 1
    return column[:n_nodes].copy(), threshold[:n_nodes].copy(), left[:n_nodes].copy(), counts[:n_nodes].copy()


@compiled()
def _best_cut(
    values: Floats, order: Ints, labels: Ints, start: int, end: int, counts: Ints, below: Ints
) -> tuple[int, int]:
    """The feature and place with the largest Σ_c n_c² / n over the two sides, which is the least Gini impurity."""
    squares, best, best_f, best_cut = 0, 0.0, LEAF, 0
    for count in counts:
        squares += count * count
    if squares == (end - start) ** 2:
        return best_f, best_cut
    for f in range(len(order)):
        below[:] = 0
        squares_below, squares_above = 0, squares
        for cut in range(start + 1, end):
            label = labels[order[f, cut - 1]]
            squares_below += 2 * below[label] + 1
            squares_above -= 2 * (counts[label] - below[label]) - 1
            below[label] += 1
            purity = squares_below / (cut - start) + squares_above / (end - cut)
            if purity > best and values[f, order[f, cut - 1]] < values[f, order[f, cut]]:
                best, best_f, best_cut = purity, f, cut
    return best_f, best_cut


@compiled()
def _partition(rows: Ints, values: Floats, low: float, spare: Ints) -> None:
    """Move the rows whose value is at most `low` to the front, and keep the order within both parts."""
    n_front = n_back = 0
    for row in rows:
        rows[n_front] = spare[n_back] = row
        n_front += values[row] <= low
        n_back += values[row] > low
    for place in range(n_back):
        rows[n_front + place] = spare[place]


@compiled()
def _descend(column: Ints, threshold: Floats, left: Ints, X: Floats, rows: Ints, swapped: int, donors: Ints) -> Ints:
    leaves = np.zeros(len(rows), np.int64)
    for place in range(len(rows)):
        node = 0
        while column[node] != LEAF:
            row = donors[place] if column[node] == swapped else rows[place]
            node = left[node] + (X[row, column[node]] > threshold[node])
        leaves[place] = node
    return leaves
