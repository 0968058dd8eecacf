"""Compare path-loss models on readings that they have not seen, link by link and pooled."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scratchml.clustering import KMeans
from scratchml.core.scores import r2
from scratchml.evaluation import Split, group_k_fold, random_splits
from scratchml.evaluation.metrics import interval_coverage, mae, mape, msle, nlpd, rmse
from scratchml.numerics.arrays import Vector
from scratchml.radio.drive_test import DriveTest
from scratchml.radio.stretches import FEWEST_READINGS, stretch_folds
from scratchml.studies.path_loss.links import ALL, Link, Links, Row
from scratchml.studies.path_loss.models import NAMES, Effort, PaperModels, SafeModels

STRETCHES, REGIONS = 45, 10
SPLITS = {"random": "random rows", "blocked": "stretches of road", "regions": "whole regions"}
WITH_A_BAND = {
    "log_distance": "log_distance",
    "mlp": "paper_combined",
    "combined": "combined",
    "kriging": "kriging",
}


class Forecast(NamedTuple):
    """Some readings, and what a model predicts for them. Without a band, `std` is NaN."""

    truth: Vector
    mean: Vector
    std: Vector

    @classmethod
    def without_band(cls, truth: Vector, mean: Vector) -> "Forecast":
        return cls(truth, mean, np.full(len(truth), np.nan))


class Trial(NamedTuple):
    """One fit and its test. The trials of a round are pooled, and the rounds averaged."""

    kind: str
    link: Link
    round: int
    split: Split


def held_out(drive: DriveTest, kind: str, effort: Effort) -> list[Split]:
    """Return the splits of one kind that leave enough to learn from."""
    if kind == "random":
        splits = random_splits(len(drive.loss_db), effort.repeats, 0.2, effort.seed)
    elif kind == "blocked":
        splits = stretch_folds(drive.distance_m, STRETCHES, effort.folds)
    elif drive.position_m is None or len(np.unique(drive.position_m, axis=0)) < REGIONS:
        splits = []
    else:
        region = KMeans(REGIONS, random_state=effort.seed).fit(drive.position_m).labels_
        splits = group_k_fold(region, effort.folds, effort.seed)
    return [
        split
        for split in splits
        if len(split.train) >= FEWEST_READINGS and np.ptp(drive.distance_m[split.train])
    ]


def trials(links: Links, effort: Effort) -> Iterator[Trial]:
    for link, drive in links.items():
        for kind in SPLITS:
            for number, split in enumerate(held_out(drive, kind, effort)):
                yield Trial(kind, link, number if kind == "random" else 0, split)


class Comparison:
    """Collects forecasts, and scores them for each kind of split, link and model."""

    def __init__(self, links: Links) -> None:
        self.links = links
        self.forecasts: dict[tuple[str, Link, str], dict[int, list[Forecast]]] = {}
        self.paper_models: dict[Link, PaperModels] = {}  # each link's first, for the figures

    def add(self, kind: str, link: Link, model: str, round_: int, forecast: Forecast) -> None:
        for pool in {link, ALL}:
            rounds = self.forecasts.setdefault((kind, pool, model), {})
            rounds.setdefault(round_, []).append(forecast)

    def run(self, trials: Iterable[Trial], effort: Effort) -> None:
        """Fit every model for each trial, and keep what it says of the readings held out."""
        for kind, link, round_, split in trials:
            train, test = map(self.links[link].take, split)
            seed = effort.seed + round_
            paper = PaperModels(train, replace(effort, seed=seed))
            self.paper_models.setdefault(link, paper)
            curves = paper.curves(test.distance_m) | SafeModels(train, seed).curves(test.places)
            for model in filter(curves.__contains__, NAMES):
                self.add(kind, link, model, round_, Forecast(test.loss_db, *curves[model]))

    def scores(self, kind: str, link: Link, model: str, scorer: Callable[[Forecast], Row]) -> Row:
        """Return the mean scores over the rounds, or nothing if there was no such trial."""
        rounds = self.forecasts.get((kind, link, model), {}).values()
        scored = [scorer(Forecast(*np.hstack(parts))) for parts in rounds]
        return (
            {name: np.mean([row[name] for row in scored]) for name in scored[0]} if scored else {}
        )

    def table(
        self, scorer: Callable[[Forecast], Row], models: Mapping[str, str] | None = None
    ) -> list[Row]:
        """Return a row for each split, link and model. `models` chooses and renames them."""
        models = models or {model: model for _, _, model in self.forecasts}
        return [
            {"split": kind} | link.label(self.links) | {"model": name} | scores
            for kind in SPLITS
            for link in dict.fromkeys([*self.links, ALL])
            for model, name in models.items()
            if (scores := self.scores(kind, link, model, scorer))
            and (link != ALL or self._met_every_link(kind, model))
        ]

    def _met_every_link(self, kind: str, model: str) -> bool:
        """Only then can its pooled score stand beside the others'."""
        tried = {link for split, link, _ in self.forecasts if split == kind}
        return all((kind, link, model) in self.forecasts for link in tried)


def accuracy_scores(forecast: Forecast) -> Row:
    truth, mean = forecast.truth, np.maximum(forecast.mean, 0.0)  # a loss is never a gain
    return {metric.__name__: metric(truth, mean) for metric in (rmse, mae, mape, msle, r2)}


def coverage_scores(forecast: Forecast) -> Row:
    truth, mean, std = forecast.truth, forecast.mean, np.maximum(forecast.std, 1e-9)
    within = {f"within_{r}": 100 * interval_coverage(truth, mean, std, r) for r in (1, 2, 3)}
    return within | {"nlpd": nlpd(truth, mean, std)}
