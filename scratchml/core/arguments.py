"""An argument that does not exist gets a message that names those that do."""

import inspect
from collections.abc import Callable, Collection
from difflib import get_close_matches
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from scratchml.core.errors import ArgumentError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

OUR_WAY = {  # for what scikit-learn's users type
    "verbose": "Leave it out. To watch a fit, loop over fit_steps.",
    "n_jobs": "Leave it out: it changes no result.",
    "random_state": "Leave it out: nothing here is random.",
    "multi_class": "Leave it out: any number of classes works.",
    "normalize_y": "Leave it out: the fit follows the mean and the scale of y.",
    "n_restarts_optimizer": "Leave it out: a scan finds the start.",
    "squared": "Use rmse for the root, and mse for the square.",
    "response_method": "Pass scoring='roc_auc' or 'neg_log_loss', or a function of (model, X, y).",
    "multioutput": "The outputs' scores are averaged. For one of them, pass its column.",
}


def check_names(owner: str, given: Collection[str], known: Collection[str]) -> None:
    """Refuse an argument that does not exist, and name those that do."""
    for name in given:
        if name not in known:
            guess = "".join(f" Did you mean {x}?" for x in get_close_matches(name, known, 1, 0.7))
            advice = f" {OUR_WAY[name]}" if name in OUR_WAY else guess
            raise ArgumentError(
                f"{owner} has no parameter {name!r}.{advice} It has: {', '.join(known) or 'none'}."
            )


def check_options(owner: str, function: Callable[..., Any], options: Collection[str]) -> None:
    """Check the arguments that a function is about to be given by name."""
    if options:
        parameters = inspect.signature(function).parameters.values()
        if all(parameter.kind != parameter.VAR_KEYWORD for parameter in parameters):
            named = [p.name for p in parameters if p.kind != p.VAR_POSITIONAL and p.name != "self"]
            check_names(owner, options, named)


def explains_arguments(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Give a function that message, in place of Python's bare TypeError."""

    @wraps(function)
    def explaining(*values: Arguments.args, **options: Arguments.kwargs) -> Result:
        if "estimator" in options and "model" not in options:  # scikit-learn's word for it
            options["model"] = options.pop("estimator")
        check_options(function.__name__, function, options)
        return function(*values, **options)

    return explaining
