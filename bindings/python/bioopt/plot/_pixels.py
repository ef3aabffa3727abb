"""An episode as a frame of a video."""

from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray

from bioopt._env import Episode
from bioopt._problems import HP, Assembly, Puzzle
from bioopt.errors import ArgumentError
from bioopt.plot._board import board
from bioopt.plot._fold import fold, projection_of
from bioopt.plot._layout import read_layout

PICTURES = {HP: fold, Puzzle: board, Assembly: read_layout}


def to_pixels(episode: Episode) -> NDArray[np.uint8]:
    """Its picture as 480 rows of 640 RGB pixels. This needs neither pyplot nor a display."""
    draw = next((draw for kind, draw in PICTURES.items() if isinstance(episode.env, kind)), None)
    if draw is None:
        raise ArgumentError(f"there is no picture of the environment {episode.env.name}")
    figure = Figure(figsize=(6.4, 4.8), dpi=100, facecolor="white")
    # Fixed margins keep the picture still from frame to frame.
    draw(episode, figure.add_axes((0.11, 0.11, 0.73, 0.8), projection=projection_of(episode)))
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[..., :3].copy()
