"""From whatever a user passes to `fit` to the one form that the papers' code sees."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array, column_or_1d

from .arrays import Floats, Ints, Mask, Matrix

# A target that starts with "some" may leave rows unlabelled.
Target = Literal[
    "classes", "two classes", "numbers", "some classes", "some of two classes", "some numbers", "as given", "none"
]
UNLABELLED = -1
UNLABELLED_MARKS = (UNLABELLED, "", "-1", "-1.0", "nan")  # an array of text turns the numbers into the last three
FEW_LEVELS = 10


@dataclass(frozen=True)
class Data:
    """Checked input.

    `X` holds float64, dense or CSC, and may be the caller's own array: never write to it. A categorical column holds
    the codes 0, 1, ... and a missing value is NaN. `y` holds the class codes 0, 1, ... in the order of `classes`
    (-1 for an unlabelled row), or numbers (NaN for an unlabelled row), or is None.
    """

    X: Matrix
    y: Any
    classes: Any
    categorical: Mask
    constant: Mask

    @property
    def n_rows(self) -> int:
        return self.X.shape[0]

    @property
    def n_features(self) -> int:
        return self.X.shape[1]

    @property
    def labelled(self) -> Mask:
        return np.zeros(self.n_rows, dtype=bool) if self.y is None else is_labelled(self.y)

    def check_varies(self) -> None:
        if self.constant.all():
            raise ValueError(f"All {self.n_features} feature(s) are constant, so there is nothing to choose from.")

    def varying(self) -> Ints:
        """The columns that are not constant, for a method that cannot do without one."""
        self.check_varies()
        return np.flatnonzero(~self.constant)

    def then_constants(self, order: Ints) -> Ints:
        """An order of the varying columns, followed by the constant ones."""
        return np.append(order, np.flatnonzero(self.constant))


def is_labelled(y: Any) -> Mask:
    """The rows that have a label, for class codes or numbers from `check_target`."""
    return ~np.isnan(y) if y.dtype.kind == "f" else y != UNLABELLED


def check_data(X: Any, y: Any, method: str, target: Target, *, takes_sparse: bool, takes_categories: bool) -> Data:
    names = getattr(X, "columns", None)
    categorical = None
    if not sparse.issparse(X) and _has_text(X):
        X, categorical = _encode_text(pd.DataFrame(X), method, takes_categories)
    X = check_array(
        X,
        accept_sparse="csc" if takes_sparse else False,
        dtype=np.float64,
        ensure_all_finite=False,  # checked below, where the column can be named
        ensure_min_samples=2,
        estimator=method,
    )
    if sparse.issparse(X):
        X = sparse.csc_array(X, copy=True)  # SciPy sorts and sums duplicates in place
        X.sum_duplicates()
    constant = _check_values(X, names, method, takes_categories)
    codes, classes = check_target(y, X.shape[0], method, target)
    return Data(X, codes, classes, np.zeros_like(constant) if categorical is None else categorical, constant)


def check_target(y: Any, n_rows: int, method: str, target: Target) -> tuple[Any, Any]:
    """`y` as class codes or numbers, and the classes if it has any."""
    if target == "none" or (target == "as given" and y is None):
        return None, None
    if y is None:
        raise ValueError(f"{method} requires y to be passed, but the target y is None.")
    # As objects, so that NumPy does not turn the -1 or NaN of a list of names into a name.
    labels = column_or_1d(np.array(y, dtype=object) if isinstance(y, list | tuple) else y, warn=True)
    if len(labels) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but y has {len(labels)}.")
    if labels.dtype == object:
        labels = pd.Series(labels, dtype=object).infer_objects().to_numpy()
    if target == "as given":
        return labels, None
    missing = pd.isna(labels)
    if target in ("some classes", "some of two classes"):
        missing |= pd.Series(labels, dtype=object).isin(UNLABELLED_MARKS).to_numpy()
    if missing.any() and not target.startswith("some"):
        raise ValueError(f"y is missing (NaN or None) in row {missing.argmax()}, and {method} needs every label.")
    known = labels[~missing]
    if known.dtype == object:
        known = pd.Series(known).infer_objects().to_numpy()
    if known.dtype.kind == "f" and np.isinf(known).any():
        raise ValueError(f"y holds infinity in row {np.flatnonzero(~missing)[np.isinf(known).argmax()]}.")
    if target.endswith("numbers"):
        numbers = np.full(n_rows, np.nan)
        numbers[~missing] = _numbers(known, method)
        if target == "some numbers" and not missing.any():
            _refuse_minus_one_as_a_mark(numbers, method)
        return numbers, None
    codes = np.full(n_rows, UNLABELLED)
    codes[~missing], classes = _classes(known, method, target)
    return codes, classes


def _classes(labels: Any, method: str, target: Target) -> tuple[Any, Any]:
    if labels.dtype.kind == "f" and (fractional := labels % 1 != 0).any():
        raise ValueError(f"{method} needs classes, but y is continuous: it holds {labels[fractional][0]:g}.")
    codes, classes = pd.factorize(labels, sort=True)
    if len(classes) < 2:
        hint = " A label of -1 marks an unlabelled row: recode classes -1/+1 as 0/1." * target.startswith("some")
        raise ValueError(f"{method} needs at least two labelled classes, but y has {len(classes)} class.{hint}")
    if target.endswith("two classes") and len(classes) > 2:
        raise ValueError(f"{method} needs two classes, but y has {len(classes)}.")
    return codes, classes


def _numbers(labels: Any, method: str) -> Floats:
    codes, levels = pd.factorize(labels, sort=True)
    if len(levels) < 2:
        raise ValueError(f"{method} needs a target that varies, but y has one class or value only.")
    if labels.dtype.kind in "biuf":
        return labels
    if len(levels) > 2:
        raise ValueError(f"{method} needs a numeric target or two classes, but y has {len(levels)} named classes.")
    return codes


def _refuse_minus_one_as_a_mark(numbers: Floats, method: str) -> None:
    """The mark of an unlabelled class, used on a numeric target, would be fitted as a value."""
    levels, counts = np.unique(numbers, return_counts=True)
    if len(levels) > 2 and levels[0] == UNLABELLED and levels[1] >= 0 and counts[0] > counts[1:].max():
        raise ValueError(
            f"y is -1 in {counts[0]} rows and never NaN, but {method} takes a numeric target, where only NaN marks an "
            "unlabelled row. Write NaN there or, if -1 is a true value, add 1 to y."
        )


def _has_text(X: Any) -> bool:
    if isinstance(X, pd.DataFrame):
        return any(dtype.kind not in "biufc" for dtype in set(X.dtypes))
    array = np.asarray(X)
    return array.ndim == 2 and array.dtype.kind in "OSU"


def _encode_text(frame: pd.DataFrame, method: str, takes_categories: bool) -> tuple[Floats, Mask]:
    X = np.empty(frame.shape, order="F")
    categorical = np.zeros(frame.shape[1], dtype=bool)
    for j, (name, column) in enumerate(frame.items()):
        if column.dtype.kind in "mM":
            raise ValueError(f"Column {name!r} holds dates or durations. Turn it into numbers, or drop it.")
        declared = isinstance(column.dtype, pd.CategoricalDtype)
        if declared and takes_categories:
            codes = pd.factorize(column.array, sort=True)[0]
            X[:, j], categorical[j] = np.where(codes < 0, np.nan, codes), True
            continue
        if column.dtype.kind in "biuf":
            X[:, j] = column.to_numpy(dtype=float, na_value=np.nan)
            continue
        if column.dtype == object:
            _check_scalars(column, name)
        numbers = pd.to_numeric(column.astype(object) if declared else column, errors="coerce")
        is_text = numbers.isna() & column.notna()
        if not is_text.any():
            X[:, j] = numbers.to_numpy(dtype=float, na_value=np.nan)
            continue
        if not takes_categories:
            raise ValueError(f"{method} needs numbers, but column {name!r} holds {column[is_text].iloc[0]!r}.")
        codes, levels = pd.factorize(column, sort=True)
        # Either would pass as a category with a level for almost every row, which predicts anything.
        if numbers.nunique() > max(FEW_LEVELS, len(levels) // 2):
            raise ValueError(
                f"Column {name!r} mixes numbers with text such as {column[is_text].iloc[0]!r}. "
                "Write a missing value as NaN, or give the column the dtype 'category'."
            )
        if len(levels) > max(FEW_LEVELS, len(column) // 2):
            raise ValueError(
                f"Column {name!r} has {len(levels)} different texts in {len(column)} rows, like an identifier. "
                "Drop it, or give it the dtype 'category'."
            )
        X[:, j], categorical[j] = np.where(codes < 0, np.nan, codes), True
    return X, categorical


def _check_scalars(column: pd.Series, name: Any) -> None:
    for value in column:
        if not pd.api.types.is_scalar(value):
            raise TypeError(f"Each argument must be a string or a number, but column {name!r} holds {value!r}.")


def _check_values(X: Matrix, names: Any, method: str, takes_missing: bool) -> Mask:
    """Refuse infinity, and NaN where the method has no rule for it. Returns the constant columns."""
    low, high = X.min(axis=0), X.max(axis=0)
    if sparse.issparse(X):
        low, high = low.toarray().ravel(), high.toarray().ravel()
    constant = low == high
    for j in np.flatnonzero(~np.isfinite(low) | ~np.isfinite(high)):
        values = X.data[X.indptr[j] : X.indptr[j + 1]] if sparse.issparse(X) else X[:, j]
        name = int(j) if names is None else list(names)[j]
        if np.isinf(values).any():
            raise ValueError(f"Column {name!r} holds infinity.")
        if not takes_missing:
            raise ValueError(f"Column {name!r} holds NaN, and {method} has no rule for missing values. Impute them.")
        constant[j] = np.isnan(values).sum() == X.shape[0]
    return constant
