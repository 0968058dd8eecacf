"""A chain of steps that is fitted as one model, so that no step ever sees a test row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from scratchml.core.errors import InputError
from scratchml.core.estimator import clone
from scratchml.evaluation.wrapper import Wrapper

if TYPE_CHECKING:
    from typing_extensions import Self


@dataclass(eq=False, repr=False)
class Pipeline(Wrapper):
    """Pass the rows through each (name, step) in turn, and let the last one answer.

    A step before the last either has `transform`, or has `fit_resample`: such a sampler changes
    the training rows and is skipped when predicting. The parameter `svr__C` is the `C` of the step
    named "svr". Copies of the steps are fitted, and `named_steps_` holds them.
    """

    steps: Sequence[tuple[str, Any]]

    def fit(self, X: Any, y: Any = None) -> Self:
        self._check_steps()
        steps = {name: clone(step) for name, step in self.steps}
        *leading, last = steps.values()
        for step in leading:
            if hasattr(step, "fit_resample"):
                X, y = step.fit_resample(X, y)
            else:
                X = step.fit(X, y).transform(X)
        last.fit(X, y)
        self.named_steps_ = steps
        return self

    def _template(self) -> Any:
        return self.steps[-1][1]

    def _fitted(self) -> Any:
        return list(self.named_steps_.values())[-1]

    def _prepare(self, X: Any) -> Any:
        for step in list(self.named_steps_.values())[:-1]:
            if not hasattr(step, "fit_resample"):
                X = step.transform(X)
        return X

    def _inner_models(self) -> Iterator[tuple[str, Any]]:
        return iter(self.steps)

    def _set_param(self, name: str, value: Any) -> None:
        replaced = [(other, value if other == name else step) for other, step in self.steps]
        self.steps = value if name == "steps" else replaced

    def _check_steps(self) -> None:
        pairs = all(isinstance(step, tuple) and len(step) == 2 for step in self.steps)
        if not (self.steps and pairs and len(dict(self.steps)) == len(self.steps)):
            raise InputError("steps must be (name, model) pairs with different names.")
        for name, step in self.steps[:-1]:
            if not (hasattr(step, "transform") or hasattr(step, "fit_resample")):
                raise InputError(f"The step {name!r} cannot transform rows, so it must come last.")


def make_pipeline(*models: Any) -> Pipeline:
    """Return a pipeline whose steps are named after their classes, in lower case."""
    names = [type(model).__name__.lower() for model in models]
    numbered = [
        name if names.count(name) == 1 else f"{name}-{names[: place + 1].count(name)}"
        for place, name in enumerate(names)
    ]
    return Pipeline(list(zip(numbered, models, strict=True)))
