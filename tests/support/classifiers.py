"""Trials for GECKO's classifiers that are not linear."""

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import RepeatedStratifiedKFold
from threadpoolctl import threadpool_limits


def xor_study(seed):
    """The class says whether g4 and g9 have the same sign."""
    random = np.random.default_rng(seed)
    values = pd.DataFrame(random.normal(size=(160, 12)), columns=[f"g{i}" for i in range(12)])
    values.index = [f"p{i}" for i in values.index]
    return values, (values.g4 * values.g9 > 0).map({True: "same", False: "other"})


def accuracy_beside(ours, peer, load):
    """Both balanced accuracies, on the 10 most variable features of a scikit-learn data set."""
    values, labels = load(return_X_y=True)
    values = values[:, np.sort(np.argsort(-values.std(axis=0))[:10])]
    folds = RepeatedStratifiedKFold(n_splits=4, n_repeats=3, random_state=0)
    scores = []
    for train, test in folds.split(values, labels):
        with threadpool_limits(1):  # BLAS threads slow scikit-learn's small products down
            calls = [
                m.fit(values[train], labels[train]).predict(values[test]) for m in (ours, peer)
            ]
        scores.append([balanced_accuracy_score(labels[test], called) for called in calls])
    return np.mean(scores, axis=0)
