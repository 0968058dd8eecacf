"""A chain of steps that is fitted as one model, so that no step ever sees a test row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from scratchml.core.arguments import explains_arguments
from scratchml.core.errors import InputError
from scratchml.core.estimator import Transformer
from scratchml.core.parameters import clone, is_model
from scratchml.evaluation.wrapper import Wrapper

if TYPE_CHECKING:
    from typing_extensions import Self


class NamedSteps(dict[str, Any]):
    """The steps by name: `steps["svc"]`, or `steps.svc`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"There is no step {name!r}, only: {', '.join(self)}.")
        return self[name]


class Passthrough(Transformer):
    """What the step "passthrough" does: nothing."""

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> Any:
        return X

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        return input_features

    inverse_transform = transform


@dataclass(eq=False, repr=False)
class Pipeline(Wrapper):
    """Pass the rows through each (name, step) in turn, and let the last one answer.

    A step before the last has `transform`, or is "passthrough", or has `fit_resample`: such a
    sampler changes the training rows and is skipped when predicting. The parameter `svr__C` is the
    `C` of the step named "svr", and `fit` passes on `svr__sample_weight` likewise.

    Copies of the steps are fitted. `named_steps`, `pipeline["svr"]`, `pipeline[-1]` and slices give
    those copies, once there are any.
    """

    steps: Sequence[tuple[str, Any]]

    def __post_init__(self) -> None:
        if any(map(is_model, self.steps)):
            raise InputError("steps must be (name, model) pairs. make_pipeline names them for you.")

    def fit(self, X: Any, y: Any = None, **options: Any) -> Self:
        self._fit_chain("fit", X, y, options)
        return self

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> Any:
        return self._fit_chain("fit_transform", X, y, options)

    def fit_predict(self, X: Any, y: Any = None, **options: Any) -> Any:
        return self._fit_chain("fit_predict", X, y, options)

    def inverse_transform(self, X: Any) -> Any:
        for step in reversed(self._transformers()):
            X = step.inverse_transform(X)
        return X

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        for step in self._transformers():
            input_features = step.get_feature_names_out(input_features)
        return input_features

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        self._take_over_changes()
        return super().get_params(deep)

    @property
    def named_steps(self) -> NamedSteps:
        return vars(self).get("named_steps_") or NamedSteps(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, which: int | str | slice) -> Any:
        if isinstance(which, str):
            return self.named_steps[which]
        if not isinstance(which, slice):
            return list(self.named_steps.values())[which]
        part = Pipeline(list(self.named_steps.items())[which])
        if self.__sklearn_is_fitted__():
            part.named_steps_ = NamedSteps(part.steps)
        return part

    def _fit_chain(self, method: str, X: Any, y: Any, options: dict[str, Any]) -> Any:
        """Fit copies of the steps, and keep them only once the last one's `method` has run."""
        self._check_steps()
        self._take_over_changes()
        steps, given = NamedSteps(clone(dict(self.steps))), self._options_by_step(options)
        *leading, last = steps
        for name in leading:
            step = _working(steps[name])
            if hasattr(step, "fit_resample"):
                X, y = step.fit_resample(X, y, **given[name])
            elif hasattr(step, "fit_transform"):  # which may differ, to keep a row's y from it
                X = step.fit_transform(X, y, **given[name])
            else:
                X = step.fit(X, y, **given[name]).transform(X)
        result = getattr(_working(steps[last]), method)(X, y, **given[last])
        self.named_steps_ = steps
        self._as_fitted = {name: _settings(step) for name, step in steps.items()}
        return result

    def _take_over_changes(self) -> None:
        """After `pipeline[-1].C = 10` on a fitted copy, later fits and clones must use that C."""
        for name, before in vars(self).get("_as_fitted", {}).items():
            now = _settings(self.named_steps_[name])
            if changed := {key: now[key] for key in now if repr(now[key]) != repr(before[key])}:
                dict(self.steps)[name].set_params(**changed)
                before.update(changed)

    def _options_by_step(self, options: dict[str, Any]) -> dict[str, dict[str, Any]]:
        given: dict[str, dict[str, Any]] = {name: {} for name, _ in self.steps}
        for key, value in options.items():
            name, _, option = key.partition("__")
            if not (option and name in given):
                raise InputError(f"Say which step {key} is for, as in {self.steps[-1][0]}__{key}.")
            given[name][option] = value
        return given

    def _transformers(self) -> list[Any]:
        steps = map(_working, self.named_steps_.values())
        return [step for step in steps if not hasattr(step, "fit_resample")]

    def _template(self) -> Any:
        return _working(self.steps[-1][1])

    def _fitted(self) -> Any:
        return self._transformers()[-1]

    def _first(self) -> Any:
        return min(self._transformers(), key=lambda step: isinstance(step, Passthrough))

    def _prepare(self, X: Any) -> Any:
        for step in self._transformers()[:-1]:
            X = step.transform(X)
        return X

    def _inner_models(self) -> Iterator[tuple[str, Any]]:
        return iter(self.steps)

    def _set_param(self, name: str, value: Any) -> None:
        replaced = [(other, value if other == name else step) for other, step in self.steps]
        self.steps = value if name == "steps" else replaced

    def _check_steps(self) -> None:
        pairs = all(isinstance(step, tuple | list) and len(step) == 2 for step in self.steps)
        if not (self.steps and pairs and len(dict(self.steps)) == len(self.steps)):
            raise InputError("steps must be (name, model) pairs with different names.")
        for name, step in self.steps:
            if isinstance(step, type) or not hasattr(_working(step), "fit"):
                raise InputError(
                    f'The step {name!r} must be a model such as PCA(), or "passthrough".'
                )
        for name, step in self.steps[:-1]:
            if not (hasattr(_working(step), "transform") or hasattr(step, "fit_resample")):
                raise InputError(f"The step {name!r} cannot transform rows, so it must come last.")


@explains_arguments
def make_pipeline(*models: Any) -> Pipeline:
    """Return a pipeline whose steps are named after their classes, in lower case."""
    names = [model if isinstance(model, str) else type(model).__name__.lower() for model in models]
    numbered = [
        name if names.count(name) == 1 else f"{name}-{names[: place + 1].count(name)}"
        for place, name in enumerate(names)
    ]
    return Pipeline(list(zip(numbered, models, strict=True)))


def _working(step: Any) -> Any:
    return Passthrough() if step is None or step == "passthrough" else step


def _settings(step: Any) -> dict[str, Any]:
    return step.get_params(deep=False) if is_model(step) else {}
