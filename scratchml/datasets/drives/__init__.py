"""Drive tests: the catalogue's in `published.py`, and a user's own in `logs.py`.

`roles.py` names a log's columns, `features.py` picks those that may serve as inputs, and
`sites.py` sorts the readings by mast and checks them against physics. `pooling.py` notices masts
that no heading names. `places.py` reads the places at which to predict.
"""

from collections.abc import Sequence

from scratchml.datasets.catalogue import own_files
from scratchml.datasets.drives.logs import read_log
from scratchml.datasets.drives.published import PUBLISHED
from scratchml.datasets.drives.roles import Setup
from scratchml.datasets.drives.sites import Survey, sort_into_sites
from scratchml.datasets.table import ReadOptions

__all__ = ["Setup", "Survey", "load_survey"]


def load_survey(
    data: str | Sequence[str], options: ReadOptions | None = None, setup: Setup | None = None
) -> Survey:
    """Return the catalogue's drive test of this name, or else that in these files."""
    if isinstance(data, str) and data in PUBLISHED:
        return PUBLISHED[data]()
    options, setup = options or ReadOptions(), setup or Setup()
    logs = [read_log(path, options, setup) for path in own_files(data, PUBLISHED)]
    return sort_into_sites(logs, options, setup)
