"""The real measurements that studies can run on. They are fetched by name, never redistributed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from scratchml.core.errors import InputError


@dataclass(frozen=True)
class Source:
    description: str
    credit: str
    licence: str
    folder_url: str  # pinned to one commit
    checksums: Mapping[str, str]  # file name -> SHA-256


GITHUB = "https://raw.githubusercontent.com"

CATALOGUE = {
    "nonsan": Source(
        description="a suburban drive test at 450, 1450 and 2300 MHz",
        credit="the GitHub repository chanship72/pathloss",
        licence="no licence stated",
        folder_url=f"{GITHUB}/chanship72/pathloss/dc8340a74860ed2e937eb2916d98b87a7d1974c1/data",
        checksums={
            "PLdata_nonsan_wt_400.csv": (
                "af70c789818a623d6831edaf29fd6c754cf7794a57b33ea514f019a2c2f18932"
            ),
            "PLdata_nonsan_wt_1399.csv": (
                "06a101730bee61a0c3812a18299f7ce37ebc22c98138aee87b5dd362332ed4c4"
            ),
            "PLdata_nonsan_wt_2249.csv": (
                "332c62fb153586d9b90617429f8a42c7d8143a0c3ad6fea745fe96423df7ee7e"
            ),
        },
    ),
    "covenant": Source(
        description="a campus drive test at 1800 MHz",
        credit=(
            "Popoola, Atayero, Arausi and Matthews, Data in Brief 17 (2018), "
            "doi:10.1016/j.dib.2018.02.026"
        ),
        licence="CC BY 4.0",
        folder_url=f"{GITHUB}/lamvng/Path-loss-prediction/abd89d13c0ada58558522364fdede5dadada54a1",
        checksums={
            "dataset.csv": "f98c859a2d6001fda1f9a67234828c2d866570f4616dd7e8cb2bbdcf22a97319",
        },
    ),
    "indoor-grid": Source(
        description="path loss at 3.5 GHz on a 1 m indoor grid",
        credit="Perdomo-Reyes, Galvan-Tejada and Meneses-Viveros, doi:10.17605/OSF.IO/T9EDP",
        licence="CC BY 4.0",
        folder_url=(
            f"{GITHUB}/amilcarmeneses/"
            "Path-Loss-Data-for-Fifth-Generation-of-Wireless-Communications-in-Indoors/"
            "21cf23ed600547427df59b9ca907cf81765c1b2a/PL_Data"
        ),
        checksums={
            "PL_Comms_C1.csv": "d6c0ea81fd84a36a7d4925440915ff5ca5205c6bc8f4a6ca10320fc42845616a",
            "PL_Comms_C2.csv": "0f20c39172703b6c0670370aa3fd6a9871af5c43fa1df873206c9ccbced2bad9",
        },
    ),
}


def check_is_file(data: str, names: Iterable[str]) -> None:
    """Insist that what `--data` gives is a file, since it is none of the study's `names`."""
    if not Path(data).exists():
        others = "".join(f", or use --data {name}" for name in names)
        reason = "this study cannot use it" if data in CATALOGUE else "there is no such file"
        raise InputError(f"Cannot read {data}: {reason}. Name a file of yours{others}.")


def citation(name: str) -> str:
    """Return the sentence with which a run credits its data."""
    source = CATALOGUE[name]
    return f"{name} is {source.description}, from {source.credit} ({source.licence})."
