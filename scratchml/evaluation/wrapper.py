"""A model that answers by asking another: what a pipeline and a search have in common."""

from collections.abc import Callable
from typing import Any

from scratchml.core.estimator import Estimator

FORWARDED_METHODS = ("predict", "predict_proba", "decision_function", "transform", "score")


class Wrapper(Estimator):
    """Has exactly those predicting methods that the inner model has."""

    def _template(self) -> Any:
        """Return the inner model as it was given."""
        raise NotImplementedError

    def _fitted(self) -> Any:
        """Return the inner model that was fitted."""
        raise NotImplementedError

    def _prepare(self, X: Any) -> Any:
        """Return X as the inner model expects it."""
        return X

    def __getattr__(self, name: str) -> Any:
        if name in FORWARDED_METHODS and hasattr(self._template(), name):
            return self._forward(name)
        if name == "classes_":
            return self._fitted().classes_
        return super().__getattr__(name)  # type: ignore[misc]

    def _forward(self, name: str) -> Callable[..., Any]:
        def method(X: Any, *args: Any, **options: Any) -> Any:
            return getattr(self._fitted(), name)(self._prepare(X), *args, **options)

        method.__name__ = name
        return method

    @property
    def kind(self) -> str | None:  # type: ignore[override]
        return getattr(self._template(), "kind", None)
