"""An HP chain on its lattice."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from bioopt._env import Episode
from bioopt._learn import Lesson
from bioopt._problems import HP
from bioopt.errors import ArgumentError
from bioopt.plot._style import BLUE, GREY, INK, RED, axes, episode_of, legend, room


def projection_of(episode: Episode) -> str | None:
    """What matplotlib's Axes must be for this episode."""
    return "3d" if episode.solution.get("lattice") == "cubic" else None


def _contact_path(sites: NDArray[Any], sequence: str) -> NDArray[Any]:
    """One line through every H-H contact, broken by NaN between them."""
    h_at = {tuple(site): i for i, site in enumerate(sites) if sequence[i] == "H"}
    dimensions = sites.shape[1]
    pieces = [
        (site, neighbour, np.full(dimensions, np.nan))
        for site, i in h_at.items()
        for neighbour in site + np.eye(dimensions, dtype=int)
        if abs(h_at.get(tuple(neighbour), i) - i) > 1
    ]
    return np.array(pieces).reshape(-1, dimensions)


def _frame(ax: Any, sites: NDArray[Any]) -> float:
    """Centres the chain in a square or a cube, and gives a lattice step's length in points."""
    span = max(np.ptp(sites, axis=0).max(), 3) + 1
    for name, middle in zip("xyz", (sites.min(0) + sites.max(0)) / 2, strict=False):
        ax.set(**{f"{name}lim": (middle - span / 2, middle + span / 2)})
    ax.set_axis_off()
    if ax.name != "3d":
        ax.set_aspect("equal")
        return room(ax, span, span)
    ax.set_box_aspect((1, 1, 1), zoom=1.6)
    ax.view_init(elev=17, azim=-68)  # so that few sites hide others
    return 0.55 * room(ax, span, span)


def _title(episode: Episode, placed: int, length: int) -> str:
    title = f"Energy {episode.objective:zg}"
    if placed < length:
        title += f", {'trapped at ' if episode.done else ''}{placed} of {length} residues"
    return title


def fold(source: Episode | Lesson, ax: Axes | None = None) -> Axes:
    """The chain so far, with its contacts. On the cubic lattice, `ax` must be a 3D one."""
    episode, env = episode_of(source, HP)
    projection = projection_of(episode)
    if ax is not None and (ax.name == "3d") != (projection == "3d"):
        raise ArgumentError(f"this fold needs Axes with projection={projection!r}")
    ax = axes(ax, 6, 5, projection)
    sites = np.array(episode.solution["coordinates"])
    step = _frame(ax, sites)
    size, width = min(0.45 * step, 20), min(0.09 * step, 2.5)
    ax.plot(*sites.T, color=GREY, linewidth=width, label="chain", zorder=1)
    contacts = _contact_path(sites, env.sequence)
    ax.plot(*contacts.T, ":", color=RED, linewidth=width, label="contact", zorder=1)
    letters = np.array(list(env.sequence[: len(sites)]))
    key: dict[Artist, str] = {}
    for letter, face in (("H", BLUE), ("P", "white")):
        look: dict[str, Any] = {"linestyle": "", "marker": "o", "color": INK, "mfc": face}
        ax.plot(*sites[letters == letter].T, **look, ms=size, mew=width / 2.5, label=letter)
        key[Line2D([], [], **look, ms=9)] = letter
    look |= {"mfc": "none", "marker": "s"}
    ax.plot(*sites[:1].T, **look, ms=1.35 * size, mew=width / 2.5, label="start")
    key[Line2D([], [], **look, ms=9)] = "start"
    key[Line2D([], [], linestyle=":", linewidth=2, color=RED)] = "contact"
    for line in ax.lines:  # a cube's corners reach past the Axes
        line.set(clip_on=False, in_layout=False)
    legend(ax, key)
    ax.set_title(_title(episode, len(sites), len(env.sequence)))
    return ax
