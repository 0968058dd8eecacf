"""A figure that is redrawn for each step of a run, with a slider to move between the steps.

The player is matplotlib's own. As it comes, it fetches an icon font from the web, so its buttons
are given words instead. The result is one piece of HTML that needs nothing else.
"""

import html
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from scratchml.core.checks import check_count
from scratchml.core.errors import InputError

Step = TypeVar("Step")

MOST_FRAMES = 30
BUTTONS = {
    "minus": "slower",
    "fast-backward": "first",
    "step-backward": "back",
    "play fa-flip-horizontal": "rewind",
    "pause": "pause",
    "play": "play",
    "step-forward": "next",
    "fast-forward": "last",
    "plus": "faster",
}
FIT_ANY_WIDTH = """<style>
div.animation { display: block; }
div.animation img { max-width: 100%; }
div.animation input[type=range].anim-slider { width: 90%; max-width: 36em; }
div.animation .anim-buttons button { width: auto; margin: 2px 0; padding: 0.35em 0.6em; }
div.animation .anim-state { display: none; }
</style>"""


class Animation(Generic[Step]):
    """Call `draw(step)` on a figure for each of `steps`.

    Whatever is on the figure beforehand stays as the background, and whatever `draw` adds is
    rubbed out before the next step. So set the axes' limits first, and name colours in `draw`.
    `still` is the position in `steps` of the one to show where nothing can move.
    """

    def __init__(
        self, figure: Figure, draw: Callable[[Step], object], steps: Sequence[Step], still: int = -1
    ) -> None:
        if len(steps) == 0:
            raise InputError("An animation needs at least one step.")
        self.figure, self.draw, self.steps, self.still = figure, draw, steps, still
        self._background = set(self._artists())

    def frame(self, position: int) -> Figure:
        """Return the figure, showing `steps[position]`."""
        for artist in self._artists():
            if artist not in self._background:
                artist.remove()
        for axes in self.figure.axes:
            axes.containers.clear()  # these only group the bars that were just removed
        self.draw(self.steps[position])
        return self.figure

    def to_html(self, most_frames: int = MOST_FRAMES) -> str:
        """Return the player. A longer run is thinned evenly, and keeps its first and last step."""
        check_count("most_frames", most_frames, at_least=2)
        count = min(most_frames, len(self.steps))
        positions = np.linspace(0, len(self.steps) - 1, count).round().astype(int)

        # Lay the figure out once, or the panels would shift whenever a title changes.
        if self.figure.get_constrained_layout():
            self.frame(self.still).draw_without_rendering()
            self.figure.set_layout_engine(None)
        film = FuncAnimation(
            self.figure, lambda at: [self.frame(at)], list(positions), list, interval=600
        )
        player = _without_downloads(film.to_jshtml(default_mode="once"))
        described = f'<img alt="{html.escape(self.figure.get_suptitle())}" '
        player = player.replace("<img ", described).replace(
            'type="range"', 'type="range" aria-label="Step"'
        )
        return player + FIT_ANY_WIDTH

    def to_page(self, most_frames: int = MOST_FRAMES) -> str:
        """Return a whole web page that holds the player."""
        return (
            '<!doctype html><html lang="en"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f"<title>{html.escape(self.figure.get_suptitle())}</title>{self.to_html(most_frames)}"
        )

    def save(self, path: str | Path, most_frames: int = MOST_FRAMES) -> None:
        """Write that page to a file whose name ends in .html."""
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise InputError(f"An animation is saved as a web page, so {path} must end in .html.")
        Path(path).write_text(self.to_page(most_frames), encoding="utf-8")

    def _repr_html_(self) -> str:
        """A notebook shows an animation by calling this."""
        return self.to_html()

    def _artists(self) -> list[Artist]:
        return [
            artist
            for axes in self.figure.axes
            for kind in (axes.lines, axes.collections, axes.patches, axes.images, axes.texts)
            for artist in kind
        ]


def _without_downloads(player: str) -> str:
    player = re.sub(r"<link\b[^>]*>", "", player)
    return re.sub(
        r'<i class="fa fa-([^"]+)"></i>', lambda icon: BUTTONS.get(icon[1], icon[1]), player
    )
