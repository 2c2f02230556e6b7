"""How good the labels are that a pseudo-label method gives to the unlabelled rows."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.preprocessing import StandardScaler

from ...common.inputs import UNLABELLED
from ..data.dataset import Dataset
from ..jobs import Row
from .held_out import accuracies
from .labelled_share import fitted, split_rows
from .selection import configured


def adopted_labels(dataset: Dataset, method: Any, labelled: float, seed: int) -> Row:
    """In %: the unlabelled rows `adopted`, and those of them that are `right`, also as a mean over the true classes.

    `method` is a selector with `transduction_`, or a classifier, which labels every row. The split and the z-scores are
    those of `labelled_share`, and the data is numeric and complete.
    """
    split, y = split_rows(dataset.y, labelled, seed), dataset.codes
    X = StandardScaler().fit(dataset.X[split.seen]).transform(dataset.X)
    if is_classifier(method):
        labels = configured(method, seed).fit(X[split.labelled], y[split.labelled]).predict(X[split.seen])
    else:
        labels = fitted(method, replace(dataset, X=X, y=y), split, seed).transduction_
    hidden = ~np.isin(split.seen, split.labelled)
    adopted = hidden & (labels != UNLABELLED)
    right = accuracies(y[split.seen][adopted], labels[adopted]) if adopted.any() else {}
    return {
        "test_share": len(split.test) / len(y),
        "adopted": 100 * adopted.sum() / hidden.sum(),
        "right": right.get("accuracy", np.nan),
        "right_per_class": right.get("balanced_accuracy", np.nan),
    }
