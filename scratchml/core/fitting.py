"""The one way in which every model is fitted: all of it, or none of it.

A model writes either `fit`, or a generator `fit_steps` that `fit` then drains. Either may stop
halfway, at a refused input or at Ctrl-C, and the model is then put back as it was.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeAlias

from scratchml.core.arguments import check_options

Method: TypeAlias = Callable[..., Any]


@contextmanager
def undone_on_failure(model: object) -> Iterator[None]:
    """Give the model back its attributes if the block fails.

    A fit binds new arrays and never writes into the last fit's, so nothing need be copied.
    """
    before = dict(vars(model))
    try:
        yield
    except GeneratorExit:  # the user has seen enough steps, and keeps what they have learnt
        raise
    except BaseException:
        model.__dict__ = before
        raise


def safe_fit(fit: Method) -> Method:
    @wraps(fit)
    def safely(model: object, *data: Any, **options: Any) -> Any:
        check_options(f"{type(model).__name__}.{fit.__name__}", fit, options)
        if len(data) == 1 and getattr(model, "kind", None) in ("classifier", "regressor"):
            options.setdefault("y", None)  # so that the check of y says what is missing
        with undone_on_failure(model):
            return fit(model, *data, **options)

    return safely


def safe_steps(fit_steps: Method) -> Method:
    @wraps(fit_steps)
    def safely(model: object, *data: Any, **options: Any) -> Iterator[Any]:
        check_options(f"{type(model).__name__}.fit_steps", fit_steps, options)
        with undone_on_failure(model):
            yield from fit_steps(model, *data, **options)

    return safely


def draining(fit_steps: Method) -> Method:
    """Return the `fit` that takes the same arguments as `fit_steps`, and runs it to its end."""

    def fit(model: Any, *data: Any, **options: Any) -> Any:
        """Learn from the data by taking every step of `fit_steps`. Return the model."""
        for _ in fit_steps(model, *data, **options):
            pass
        return model

    signature = inspect.signature(fit_steps).replace(return_annotation="Self")
    fit.__signature__ = signature  # type: ignore[attr-defined]
    return fit
