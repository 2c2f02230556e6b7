"""Supervised discretisation by minimum description length: Fayyad and Irani (1993), Proc. IJCAI, pp. 1022-1027."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Floats, Ints
from .checks import check_choice
from .codes import count_log_count
from .columns import Columns
from .compiled import compiled
from .discretizers import Discretizer


@dataclass(frozen=True)
class MDL(Discretizer):
    """Cut where the class entropy falls most, and again in both parts, while a cut saves more bits than it costs.

    A column without such a cut becomes constant. Naming a cut among m rows costs log2 M bits. With
    `variant="candidates"` M counts the gaps between different values, as in WEKA's selectors. With `"textbook"` it is
    m − 1. With `all_numeric`, numeric columns of few values are cut too, as in WEKA.
    """

    variant: str = "candidates"
    all_numeric: bool = False

    def cuts(self, columns: Columns, y: Any) -> Floats:
        check_choice("variant", self.variant, ("candidates", "textbook"))
        if y is None or y.dtype.kind not in "iu" or y.min() < 0:
            raise ValueError("MDL discretisation needs a class for every row. Use another discretizer.")
        table, unit = count_log_count(columns.n_rows)
        found, counts = _all_cuts(*columns[:3], y, table, unit * columns.n_rows, self.variant == "textbook")
        cuts = np.full((len(counts), counts.max()), np.inf)
        cuts[np.arange(cuts.shape[1]) < counts[:, None]] = found
        return cuts


@compiled()
def _all_cuts(
    values: Floats, starts: Ints, rows: Ints | None, y: Ints, table: Ints, unit: float, textbook: bool
) -> tuple[Floats, Ints]:
    """The cuts of all columns in one array, and how many belong to each."""
    sizes = np.bincount(y)
    found, n_found, counts = np.empty(len(values)), 0, np.zeros(len(starts) - 1, np.int64)
    x, classes, weights = np.empty(len(y)), np.empty(len(y), np.int64), np.empty(len(y), np.int64)
    ends = np.empty(len(y), np.int64)
    for j in range(len(counts)):
        zeros, m = sizes.copy(), 0
        for i in range(starts[j], starts[j + 1]):
            c = y[i - starts[j] if rows is None else rows[i]]
            zeros[c] -= values[i] != 0
            if values[i] != 0 and not np.isnan(values[i]):
                x[m], classes[m], weights[m] = values[i], c, 1
                m += 1
        for c in range(len(zeros)):  # one entry stands for all the zeros of a class
            if zeros[c]:
                x[m], classes[m], weights[m] = 0, c, zeros[c]
                m += 1
        order = np.argsort(x[:m])
        ordered, own_classes, own_weights = x[order], classes[order], weights[order]
        low, ends[0] = 0, m  # the interval that starts at `low` reaches to `ends[low]`
        while low < m:
            high = ends[low]
            part = slice(low, high)
            place = _cut(ordered[part], own_classes[part], own_weights[part], len(sizes), table, unit, textbook)
            if place:
                ends[low], ends[low + place] = low + place, high
                continue
            if high < m:
                below, above = ordered[high - 1], ordered[high]
                middle = below / 2 + above / 2
                found[n_found] = middle if middle > below else above  # neighbouring floats have no middle
                n_found += 1
                counts[j] += 1
            low = high
    return found[:n_found], counts


@compiled()
def _cut(x: Floats, classes: Ints, weights: Ints, n_classes: int, table: Ints, unit: float, textbook: bool) -> int:
    """How many of the sorted entries lie below the best cut, or 0 if it is refused. The lowest cut wins a tie.

    A cut is accepted if m (H − E) > log2 M + log2(3^k − 2) − (k H − k1 H1 − k2 H2), where H, H1 and H2 are the class
    entropies of the whole and its parts, k, k1 and k2 their numbers of classes, and E the weighted mean of H1 and H2.
    """
    left, right = np.zeros(n_classes, np.int64), np.zeros(n_classes, np.int64)
    for i in range(len(x)):
        right[classes[i]] += weights[i]
    m = k = whole = 0  # `whole`, `below` and `above` are rows x entropy, in the fixed point of `table`
    for count in right:
        m, k, whole = m + count, k + (count > 0), whole - table[count]
    whole += table[m]
    m1 = k1 = below = place = candidates = 0
    k2, above, least, credit = k, whole, whole, 0.0
    for i in range(len(x) - 1):
        c, w = classes[i], weights[i]
        below += (table[m1 + w] - table[m1]) - (table[left[c] + w] - table[left[c]])
        above -= (table[m - m1] - table[m - m1 - w]) - (table[right[c]] - table[right[c] - w])
        m1, k1, k2 = m1 + w, k1 + (left[c] == 0), k2 - (right[c] == w)
        left[c] += w
        right[c] -= w
        if x[i] < x[i + 1]:
            candidates += 1
            if below + above < least:
                place, least = i + 1, below + above
                credit = k * (whole / m) - k1 * (below / m1) - k2 * (above / (m - m1))
    if not place:
        return 0
    cost = np.log2(m - 1 if textbook else candidates) + k * np.log2(3) + np.log2(1 - 2 * 3.0**-k)
    return place if (whole - least + credit) * unit > cost else 0
