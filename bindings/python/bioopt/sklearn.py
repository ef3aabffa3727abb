"""GECKO as a scikit-learn feature selector and classifier.

Both take the options of bioopt.gecko() as parameters. They skip its own cross-validation, which a
pipeline has no use for, unless `folds` or `test_fraction` is set.
"""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from bioopt._gecko import GeckoRun
from bioopt._matrix import Matrix
from bioopt._native import call
from bioopt._options import OptionValue, make_options, table, takes_options

FLOATS = (np.float64, np.float32)


class _GeckoEstimator(BaseEstimator):  # type: ignore[misc]
    @takes_options("gecko")
    def __init__(
        self, size: int | str | None = None, *, random_state: Any = None, **options: OptionValue
    ) -> None:
        """`random_state` is scikit-learn's name for `seed`. Unless one is set, runs repeat."""
        names = [option.name for option in table("gecko")]
        make_options("gecko", dict.fromkeys(options.keys() - names))  # refuses them by name
        self.random_state = random_state
        for name in names:
            setattr(self, name, size if name == "size" else options.get(name))

    def _options(self) -> dict[str, OptionValue]:
        options: dict[str, OptionValue] = self.get_params()
        state = options.pop("random_state")
        if isinstance(state, np.random.RandomState):
            state = check_random_state(state).randint(2**31)
        if options["seed"] is None:
            options["seed"] = state
        if options["folds"] is None and options["test_fraction"] is None:
            options["test_fraction"] = 0
        size = call("options_get", make_options("gecko", options), "size")
        is_fixed = size != "auto" and options["sizes"] is None
        if is_fixed and float(size) > self.n_features_in_:  # as SelectKBest does
            if options["size"] is not None:
                warnings.warn(f"size={size} is more than the features: all are used", stacklevel=3)
            options["size"] = self.n_features_in_
        return options

    def _matrix(self, values: ArrayLike) -> Matrix:
        return Matrix(values, features=self._feature_names)

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        batches: ArrayLike | None = None,
    ) -> Self:
        """Selects a signature, and keeps the whole result as `selection_`.

        `groups` and `batches` go by position, and are otherwise as for bioopt.gecko().
        """
        values, labels = validate_data(self, X, y, dtype=FLOATS)
        check_classification_targets(labels)
        self.classes_, encoded = np.unique(labels, return_inverse=True)
        numbered = [f"x{column}" for column in range(self.n_features_in_)]
        self._feature_names = list(getattr(self, "feature_names_in_", numbered))
        self._class_names = [str(label) for label in self.classes_]
        named = [self._class_names[index] for index in encoded]
        groups, batches = (None if v is None else np.asarray(v, object) for v in (groups, batches))
        run = GeckoRun(
            self._matrix(values), named, groups=groups, batches=batches, **self._options()
        )
        self.selection_ = run.finish().result()
        self.selection_.warn()
        self.support_ = np.isin(self._feature_names, self.selection_.signature)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class GeckoSelector(SelectorMixin, _GeckoEstimator):  # type: ignore[misc]
    """Keeps the features of a GECKO signature, with their values as they were."""

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class GeckoClassifier(ClassifierMixin, _GeckoEstimator):  # type: ignore[misc]
    """Classifies by a GECKO signature and its model. Counts are normalised for depth."""

    def _scores(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        model = self.selection_.model
        values = validate_data(self, X, dtype=FLOATS, reset=False)
        scores = model.predict(self._matrix(values), values=model.values).scores
        return scores[:, [model.classes.index(name) for name in self._class_names]]

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """A score for each class or, with two classes, half of the second's lead."""
        scores = self._scores(X)
        return (scores[:, 1] - scores[:, 0]) / 2 if len(self.classes_) == 2 else scores

    @available_if(lambda self: self.classifier in ("forest", "network"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Of a forest or a network. They treat all classes as equally common."""
        return self._scores(X)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self._scores(X).argmax(axis=1)
        return np.asarray(self.classes_[best])
