"""EN-SemiFS: a bagged ensemble labels the rows that it is sure of, and forward selection then runs once.

Han, Park and Lee (2011), Confident wrapper-type semi-supervised feature selection using an ensemble classifier, AIMSEC,
4581-4586. We could not read it, and follow Zhang, Chen and Wang (2020), section 3.2.

Notation: N members; T rounds; k of d features are wanted.
"""

from typing import Any

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.checks import check_count, generator
from ...common.paper import Erratum, Paper
from ...common.pseudo_labels import bootstrap, enlarge, majority, rows_by_class
from ...common.scoring import NO_COLUMNS
from .ren2008_fw_semifs import ForwardWrapper, Task

PAPER = Paper(
    title="Confident wrapper-type semi-supervised feature selection using an ensemble classifier",
    authors="Han, Park and Lee",
    year=2011,
    evidence="reconstruction",
    supervision="semi-supervised",
    approach="wrapper",
    data="continuous",
    complexity="NT classifiers and O(kd) cross-validations",
    choices=(
        "We could not read the paper, and the survey gives no values. Ten members see all features, and bootstraps "
        "drawn within each class.",
        "Each of five rounds adopts a tenth of the unlabelled rows, in the labelled class proportions. Chance settles "
        "ties of confidence.",
        "The classifier and J are those of our FW-SemiFS: k-NN, and its 5-fold accuracy on all rows that have a label.",
    ),
    errata=(
        Erratum(
            where="Zhang, Chen and Wang 2020, section 3.2",
            problem='The text credits "Hand et al.". Its reference 25 names Han, Park and Lee.',
            status="possibly our scanned copy",
        ),
    ),
)


def bagged_vote(task: Task, y: Ints, pool: Ints, n_members: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """The majority class of each row of the pool, and the share of the members that agree on it."""
    classes, votes = rows_by_class(y), np.zeros((len(pool), len(task.classes)))
    for _ in range(n_members):
        votes[np.arange(len(pool)), task.predict(y, bootstrap(classes, rng), pool)] += 1
    return majority(votes)


class ENSemiFS(ForwardWrapper):
    """Forward selection on the labelled and the confidently labelled rows. `ranking_` is the order of entry.

    -1 marks an unlabelled row. Without any, this is `SFS`.

    Parameters
    ----------
    estimator : the classifier that labels rows and scores subsets. None is k-NN, so scale the features first.
    n_estimators : the members of the ensemble.
    n_rounds, share : the rounds of self-training, and the share of the unlabelled rows that each adopts.

    `cv` (a number or a splitter), `scoring`, `n_jobs` and `verbose` are those of `SFS`.

    Attributes after `fit`
    ----------------------
    transduction_ : each row's class as its place among the sorted classes, or -1 if the row was not adopted.
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_features_to_select: int | None = None,
        n_estimators: int = 10,
        n_rounds: int = 5,
        share: float = 0.1,
        cv: Any = None,
        scoring: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
        verbose: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_features_to_select = n_features_to_select
        self.n_estimators = n_estimators
        self.n_rounds = n_rounds
        self.share = share
        self.cv = cv
        self.scoring = scoring
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _order(self, task: Task, y: Ints, size: int) -> Ints:
        n_members, rng = check_count("n_estimators", self.n_estimators), generator(self.random_state)
        self.transduction_ = enlarge(
            y, lambda y, pool: bagged_vote(task, y, pool, n_members, rng), self.n_rounds, self.share, rng
        )
        return task.forward(self.transduction_, NO_COLUMNS, size)
