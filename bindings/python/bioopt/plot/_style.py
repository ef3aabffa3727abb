"""What the pictures share: colours, axes, and the way in which names are shown."""

from collections.abc import Mapping
from typing import TypeVar

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from bioopt._env import Env, Episode
from bioopt._learn import Lesson
from bioopt.errors import ArgumentError

# Okabe and Ito's colours, then Paul Tol's. No twelve are safe for all eyes, so shapes differ too.
BLUE, ORANGE, GREEN = "#0072B2", "#E69F00", "#009E73"
PINK, SKY, RED = "#CC79A7", "#56B4E9", "#D55E00"
INK, GREY, PALE = "#222222", "#777777", "#E4E4E4"
_TOL = ("#999933", "#882255", "#332288", "#999999", "#DDCC77")
COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, RED, INK, *_TOL)
MARKERS = "os^DvPX<>p*hd"

Kind = TypeVar("Kind", bound=Env)


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def marker(index: int) -> str:
    return MARKERS[index % len(MARKERS)]


def label(name: str, most: int = 32) -> str:
    """A user's name on one line, without its middle if it is long, and never as mathtext."""
    text = "".join(letter if letter.isprintable() else " " for letter in name)
    if len(text) > most:
        text = f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"
    return text.replace("$", r"\$")


def axes(ax: Axes | None, width: float, height: float, projection: str | None = None) -> Axes:
    """The user's Axes, or those of a new figure of this many inches."""
    if ax is None:
        from matplotlib import pyplot  # to_pixels() must work without it

        figure = pyplot.figure(figsize=(width, height), layout="constrained")
        ax = figure.add_subplot(projection=projection)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def room(ax: Axes, columns: float, rows: float) -> float:
    """The side, in points, of the largest square cells of which so many fit in the Axes."""
    return float(min(ax.bbox.width / columns, ax.bbox.height / rows) * 72 / ax.figure.dpi)


def count_along(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def legend(ax: Axes, entries: Mapping[Artist, str]) -> None:
    """To the right. Texts are set afterwards, as matplotlib drops any that start with "_"."""
    key = ax.legend(
        list(entries),
        ["entry"] * len(entries),
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
        borderaxespad=0,
        frameon=False,
        fontsize="small",
    )
    for text, words in zip(key.get_texts(), entries.values(), strict=True):
        text.set_text(words)


def episode_of(source: Episode | Lesson, kind: type[Kind]) -> tuple[Episode, Kind]:
    """The episode, or a lesson's best one, and its environment, which must be of this kind."""
    episode = source.best if isinstance(source, Lesson) else source
    if not isinstance(episode.env, kind):
        raise ArgumentError(f"this picture is of {kind.__name__}, not of {episode.env.name}")
    return episode, episode.env
