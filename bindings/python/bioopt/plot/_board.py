"""An alignment puzzle's board."""

from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

from bioopt._env import Episode
from bioopt._learn import Lesson
from bioopt._problems import Puzzle
from bioopt.plot._style import GREEN, GREY, INK, ORANGE, PINK, SKY, axes, episode_of, room

BASE_COLOURS = {"A": GREEN, "C": SKY, "G": ORANGE, "T": PINK}
SMALLEST_LETTER = 4  # points


def _draw_bricks(ax: Axes, columns: list[str], guides: list[str], font: float) -> None:
    bricks, faces = [], []
    for x, column in enumerate(columns):
        for y, base in enumerate(column):
            accepted = base != "-" and base in guides[y]
            if base != "-":
                bricks.append(Rectangle((x - 0.46, y - 0.46), 0.92, 0.92))
                faces.append(to_rgba(BASE_COLOURS.get(base, GREY), 1 if accepted else 0.18))
            if font >= SMALLEST_LETTER:
                letter, ink = (base, INK) if accepted else (base.lower(), GREY)
                ax.text(x, y, letter, color=ink, size=font, ha="center", va="center_baseline")
    ax.add_collection(PatchCollection(bricks, facecolors=faces, linewidths=0))


def _row_label(columns: list[str], row: int, guide: str) -> str:
    accepted = set(guide) - {"-"}
    full = all(column[row : row + 1] in accepted for column in columns)
    return f"★ {guide}" if full else guide


def board(source: Episode | Lesson, ax: Axes | None = None) -> Axes:
    """The board so far. Bricks that their guide accepts are solid, and a full row has a star."""
    episode, env = episode_of(source, Puzzle)
    puzzle, state = env.board, episode.solution
    columns, guides = state["solution"], puzzle["guides"]
    cell = min(0.45, 9 / max(len(columns), len(guides)))
    ax = axes(ax, max(4, 1 + cell * len(columns)), 1 + cell * len(guides))
    ax.set(xlim=(-0.6, len(columns) - 0.4), ylim=(-0.6, len(guides) - 0.4), aspect="equal")
    font = min(12, 0.6 * room(ax, len(columns), len(guides)))
    _draw_bricks(ax, columns, guides, font)
    labels = [_row_label(columns, row, guide) for row, guide in enumerate(guides)]
    ax.set_yticks(range(len(guides)), labels, size=font, family="monospace")
    ax.set(xticks=[], ylabel="guide")
    ax.tick_params(length=0)
    ax.spines["left"].set_visible(False)
    tokens = f"{state['gaps']} of {puzzle['tokens']} tokens"
    ax.set_title(f"Score {episode.objective:g}, par {state['par']:g}; {tokens}")
    return ax
