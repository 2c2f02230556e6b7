"""Cross-validated k-nearest-neighbour accuracy on column subsets, without a fit for each fold."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier

from .arrays import Floats, Ints, Matrix
from .compiled import compiled
from .knn_screen import OPEN, lasting_votes, rough_copy, sure_votes
from .running_distances import RunningDistances

Splits = list[tuple[Ints, Ints]]
MAX_ROWS = 5_000  # past this, scikit-learn's trees beat a comparison of all pairs
MIN_GRAM_FEATURES = 32  # from here on, one matrix product beats summed squared differences
MIN_SCREEN_ROWS, MIN_SCREEN_FEATURES = 400, 8  # from here on, a pass in single precision pays
MIN_LASTING = 32  # with as many features held and as many candidates, most moves leave a vote as it is
MAX_DENSE_CELLS = 25_000_000  # a sparse matrix with more cells is left sparse, and to scikit-learn
RING = 2  # times k: the rows that a step tries first
RUN = 128  # candidates that are passed over together if none is open
BLOCK = 256  # candidates scored together, so that their working arrays stay in the processor's cache


class KNNAccuracy:
    """Equals scikit-learn's mean score over the folds, unless distances tie: then the earlier row is nearer."""

    def __init__(self, X: Floats, y: Ints, splits: Splits, n_neighbors: int, *, balanced: bool) -> None:
        if n_neighbors > (fewest := min(len(train) for train, _ in splits)):
            raise ValueError(f"n_neighbors={n_neighbors}, but a training fold has only {fewest} rows.")
        # Measured from a row of the data, so that a large offset costs no precision and whole numbers stay whole.
        self._features = np.ascontiguousarray((X - X[0]).T)
        self._y, self._n_neighbors = y, n_neighbors
        trains, tests = zip(*splits, strict=True)
        self._folds = (*_flatten(trains), *_flatten(tests))
        self._weights = np.concatenate([_row_weights(y[test], balanced) for test in tests])
        self._all_open = np.full(len(self._weights), OPEN)

    @staticmethod
    def replaces(estimator: Any, X: Matrix, scoring: Any) -> bool:
        """Whether this class computes the same score as `estimator` would, and sooner."""
        return bool(
            type(estimator) is KNeighborsClassifier
            and estimator.weights == "uniform"
            and (estimator.metric == "euclidean" or (estimator.metric == "minkowski" and estimator.p == 2))
            and not estimator.metric_params
            and isinstance(estimator.n_neighbors, int | np.integer)
            and estimator.n_neighbors > 0
            and scoring in (None, "accuracy", "balanced_accuracy")
            and not (sparse.issparse(X) and X.shape[0] * X.shape[1] > MAX_DENSE_CELLS)
            and X.shape[0] <= MAX_ROWS
        )

    def __call__(self, subset: Ints) -> float:
        features, gram, winners = self._features[subset], None, self._all_open
        if len(self._y) >= MIN_SCREEN_ROWS and len(subset) >= MIN_SCREEN_FEATURES:
            winners = sure_votes(self._rough[subset], self._y, self._n_neighbors, *self._folds)
        if len(subset) >= MIN_GRAM_FEATURES and 8 * np.count_nonzero(winners == OPEN) > len(winners):
            gram = features.T @ features
        return _score(features, gram, winners, self._y, self._n_neighbors, *self._folds, self._weights)

    def with_each(self, subset: Ints, candidates: Ints) -> Floats:
        """The scores of a sorted subset with each candidate added."""
        return self._step(subset, candidates, 1.0)

    def without_each(self, subset: Ints, candidates: Ints) -> Floats:
        """The scores of a sorted subset with each candidate removed."""
        return self._step(subset, candidates, -1.0)

    @cached_property
    def _rough(self) -> Floats:
        return rough_copy(self._features)

    @cached_property
    def _running(self) -> RunningDistances:
        return RunningDistances(self._features)

    def _step(self, subset: Ints, candidates: Ints, sign: float) -> Floats:
        running, scores = self._running, []
        distances, task = running.move_to(subset), (sign, self._y, self._n_neighbors, *self._folds)
        screened = min(len(subset), len(candidates)) >= MIN_LASTING
        for block in np.array_split(candidates, -(-len(candidates) // (4 * BLOCK if screened else BLOCK))):
            (values, reach), slack = running.columns(block), running.round_off(block)
            if screened:
                winners = lasting_votes(distances, values, reach, 2 * slack.max(), *task)
            else:
                winners = np.full((len(self._weights), len(block)), OPEN, np.int16)
            move = distances, values, reach, slack, winners, running.rows, subset, block
            scores.append(_step_scores(*move, *task, self._weights))
        return np.concatenate(scores)


def _flatten(parts: tuple[Ints, ...]) -> tuple[Ints, Ints]:
    return np.concatenate(parts).astype(np.uint64), np.cumsum([0, *map(len, parts)])


def _row_weights(y: Ints, balanced: bool) -> Floats:
    """What each correct row adds to its fold's accuracy, or to its mean recall over the classes present."""
    sizes = np.bincount(y)
    return 1 / (sizes[y] * np.count_nonzero(sizes)) if balanced else np.full(len(y), 1 / len(y))


@compiled()
def _score(
    features: Floats,
    gram: Floats | None,
    winners: Ints,
    y: Ints,
    n_neighbors: int,
    trains: Ints,
    train_starts: Ints,
    tests: Ints,
    test_starts: Ints,
    weights: Floats,
) -> float:
    score, total = 0.0, 0.0
    distances = np.empty(len(y))
    squared_norms = distances if gram is None else np.diag(gram)
    nearest, labels, votes = np.empty(n_neighbors), np.zeros(n_neighbors, np.int64), np.empty(y.max() + 1, np.int64)
    for fold in range(len(train_starts) - 1):
        train = trains[train_starts[fold] : train_starts[fold + 1]]
        for place in range(test_starts[fold], test_starts[fold + 1]):
            row, winner = tests[place], winners[place]
            if winner == OPEN:
                if gram is None:
                    _squared_distances(features, row, distances)
                else:  # less the test row's own squared norm, which changes no order
                    for other in range(len(distances)):
                        distances[other] = squared_norms[other] - 2 * gram[row, other]
                winner = _vote(distances, train, y, nearest, labels, votes)
            if winner == y[row]:
                score += weights[place]
            total += weights[place]
    return score / total


@compiled()
def _step_scores(
    distances: Floats,
    all_values: Floats,
    reach: Floats,
    slack: Floats,
    winners: Ints,
    rows: Floats,
    subset: Ints,
    candidates: Ints,
    sign: float,
    y: Ints,
    k: int,
    trains: Ints,
    train_starts: Ints,
    tests: Ints,
    test_starts: Ints,
    weights: Floats,
) -> Floats:
    """The score after each candidate's move. The inner loops run over the candidates, so that they vectorise.

    At each row, only the candidates that `winners` leaves open take part. Their values are packed together.
    """
    most, margin = len(candidates), 2 * slack.max()
    scores, total, unsettled, packed = np.zeros(most), 0.0, np.empty(most, np.uint64), np.empty_like(all_values)
    smallest, tally = np.empty((k, most)), np.empty((y.max() + 1, most))
    all_moved, bar, voters, gain = np.empty(most), np.empty(most), np.empty(most), np.empty(most)
    close, own, last = np.empty(len(trains), np.uint64), np.empty(len(y)), smallest[k - 1]
    nearest, labels, votes = np.empty(k), np.zeros(k, np.int64), np.empty(len(tally), np.int64)
    ring, ring_labels = np.empty(RING * k), np.zeros(RING * k, np.int64)
    for fold in range(len(train_starts) - 1):
        train = trains[train_starts[fold] : train_starts[fold + 1]]
        for place in range(test_starts[fold], test_starts[fold + 1]):
            row, weight, count = tests[place], weights[place], 0
            total, right = total + weight, y[row]
            for f in range(most):
                scores[f] += weight if winners[place, f] == right else 0.0
            for start in range(np.uint64(0), np.uint64(most), np.uint64(RUN)):
                run = range(start, min(start + np.uint64(RUN), np.uint64(most)))
                found = False
                for f in run:  # without a branch, so that it is vectorised
                    found |= winners[place, f] == OPEN
                if found:
                    for f in run:
                        unsettled[count] = f
                        count += winners[place, f] == OPEN
            if not count:
                continue
            values, moved = packed if count < most else all_values, all_moved[:count]
            to_pack = unsettled[: count if count < most else 0]
            _pack(all_values, row, to_pack, packed)
            before = distances[row]

            # Each candidate's k smallest distances. The rows that are now nearest go first, as they rule most out.
            _vote_by_call(before, train, y, ring, ring_labels, votes)
            first_ring, filled = ring[-1], np.int64(0)
            for other in train:
                if before[other] <= first_ring:
                    _pack(all_values, other, to_pack, packed)
                    _move(values, row, other, before[other], sign, last, margin, moved)
                    filled = _insert(moved, smallest, filled)
            limit, n_close = _largest(last[:count]) + margin, 0
            for other in train:
                if before[other] + min(sign, 0) * (reach[row] + reach[other]) ** 2 > limit:
                    continue
                if before[other] > first_ring:
                    _pack(all_values, other, to_pack, packed)
                    if not _move(values, row, other, before[other], sign, last, margin, moved):
                        continue
                    _insert(moved, smallest, k)
                close[n_close] = other
                n_close += 1

            # The votes of the rows up to the kth distance, and what they add to each score.
            for f in range(count):
                bar[f], voters[f], gain[f] = last[f] + slack[unsettled[f]], 0.0, weight
            tally[:, :count] = 0
            for other in close[:n_close]:
                distance, label = before[other], y[other]
                for f in range(count):
                    tally[label, f] += (
                        1.0 if distance + sign * (values[row, f] - values[other, f]) ** 2 <= bar[f] else 0.0
                    )
            for label in range(len(tally)):
                tie = 0.5 * (label < right)
                for f in range(count):
                    voters[f] += tally[label, f]
                    gain[f] = 0.0 if tally[label, f] + tie > tally[right, f] else gain[f]

            if _exceeds(voters[:count], k):  # ties for the last place, which the order of the rows settles
                others = close[:n_close]
                for f, at in enumerate(unsettled[:count]):
                    if voters[f] == k:
                        continue
                    for other in others:
                        own[other] = before[other] + sign * (values[row, f] - values[other, f]) ** 2
                    if slack[at] and _classes_differ(own, others, y, last[f], slack[at]):
                        for other in others:
                            if own[other] <= bar[f]:
                                own[other] = _afresh(rows[row], rows[other], subset, candidates[at], sign)
                    gain[f] = weight * (_vote_by_call(own, others, y, nearest, labels, votes) == right)
            for f in range(count):
                scores[unsettled[f]] += gain[f]
    return scores / total


@compiled(inline="always")
def _pack(values: Floats, row: Any, columns: Ints, packed: Floats) -> None:
    for f in range(len(columns)):
        packed[row, f] = values[row, columns[f]]


@compiled(inline="always")
def _move(
    values: Floats, row: Any, other: Any, before: Any, sign: float, last: Floats, margin: float, moved: Floats
) -> int:
    """Write the distance of two rows after each candidate's move, and count those that reach the `last` place."""
    count = 0
    for f in range(len(moved)):
        distance = before + sign * (values[row, f] - values[other, f]) ** 2
        moved[f] = distance
        count += distance <= last[f] + margin
    return count


@compiled(inline="always")
def _insert(new: Floats, smallest: Floats, filled: Any) -> int:
    """Insert each new value into its own rising column of `smallest`, without a branch. Returns the places filled."""
    for place in range(filled):
        for f in range(len(new)):
            a, b = smallest[place, f], new[f]
            smallest[place, f], new[f] = a if a < b else b, a if a > b else b
    if filled == len(smallest):
        return filled
    for f in range(len(new)):
        smallest[filled, f] = new[f]
    return filled + 1


@compiled()
def _vote_by_call(distances: Floats, train: Ints, y: Ints, nearest: Floats, labels: Ints, votes: Ints) -> Any:
    """`_vote` without inlining, which would slow the compilation of a long caller."""
    return _vote(distances, train, y, nearest, labels, votes)


@compiled(fastmath=True)
def _largest(values: Floats) -> float:
    largest = values[0]
    for f in range(len(values)):
        largest = values[f] if values[f] > largest else largest
    return largest


@compiled()
def _exceeds(counts: Floats, k: int) -> bool:
    found = 0
    for f in range(len(counts)):
        found += counts[f] > k
    return found > 0


@compiled()
def _classes_differ(distances: Floats, others: Ints, y: Ints, at: float, slack: float) -> bool:
    """Whether the rows at one distance belong to more than one class."""
    label = -1
    for other in others:
        if abs(distances[other] - at) <= slack:
            if label >= 0 and y[other] != label:
                return True
            label = y[other]
    return False


@compiled()
def _afresh(a: Floats, b: Floats, subset: Ints, candidate: int, sign: float) -> float:
    """A distance summed in the order of the columns, so with the round-off that `_squared_distances` gives it."""
    distance, pending = 0.0, sign > 0
    for f in subset:
        if pending and candidate < f:
            distance, pending = distance + (a[candidate] - b[candidate]) ** 2, False
        if f != candidate:
            distance += (a[f] - b[f]) ** 2
    return distance + pending * (a[candidate] - b[candidate]) ** 2


@compiled(inline="always")
def _squared_distances(features: Floats, row: Any, distances: Floats) -> None:
    distances[:] = 0
    for f in range(len(features)):
        own = features[f, row]
        for other in range(len(distances)):
            distances[other] += (features[f, other] - own) ** 2


@compiled(inline="always")
def _vote(distances: Floats, train: Ints, y: Ints, nearest: Floats, labels: Ints, votes: Ints) -> Any:
    """The commonest class among the nearest training rows; the lowest class in a tie, as in scikit-learn."""
    nearest[:] = np.inf
    farthest = np.inf
    for other in train:
        if distances[other] < farthest:
            place = len(nearest) - 1
            while place and distances[other] < nearest[place - 1]:
                nearest[place], labels[place] = nearest[place - 1], labels[place - 1]
                place -= 1
            nearest[place], labels[place] = distances[other], y[other]
            farthest = nearest[-1]
    votes[:] = 0
    for label in labels:
        votes[label] += 1
    return votes.argmax()
