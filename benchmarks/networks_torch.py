"""A network as a list of layers, which network_steps.c builds in C and `Twin` builds in PyTorch."""

from dataclasses import dataclass, field
from typing import Any

import torch
from torch import nn

COLUMNS, ROWS = range(2)

Tensor = Any  # PyTorch is not installed where types are checked.


@dataclass
class Layer:
    """`numbers` follow the arguments of the function in network.h. Rates are percentages."""

    kind: str
    name: str
    source: int
    numbers: tuple[int, ...]
    inputs: int

    def __str__(self) -> str:
        return " ".join(map(str, (self.kind, self.name, self.source, *self.numbers)))


@dataclass
class Design:
    channels: list[int]
    """Of each node. The first is the input."""
    layers: list[Layer] = field(default_factory=list)
    metadata: dict[str, str] | None = None
    """Of a clone, which the library builds from this and not from the layers."""

    @property
    def last(self) -> int:
        return len(self.layers)

    def add(self, kind: str, *numbers: int, name: str = "", source: int | None = None) -> "Design":
        """Adds a layer, which reads the last one unless it has another source."""
        source = self.last if source is None else source
        inputs = self.channels[source]
        self.layers.append(Layer(kind, name or f"layer{self.last}", source, numbers, inputs))
        self.channels.append(
            numbers[0] if kind in ("dense", "convolution", "transposed") else inputs
        )
        return self


def module_of(layer: Layer) -> Any:
    n, inputs = layer.numbers, layer.inputs
    makers = {
        "dense": lambda: nn.Linear(inputs, n[0]),
        "convolution": lambda: nn.Conv2d(inputs, n[0], n[1:3], padding=n[3:5]),
        "transposed": lambda: nn.ConvTranspose2d(inputs, n[0], n[1:3], padding=n[3:5]),
        "positions": lambda: nn.Embedding(n[1], inputs),
        "batch_norm": lambda: nn.BatchNorm2d(inputs),
        "layer_norm": lambda: nn.LayerNorm(inputs),
        "relu": nn.ReLU,
        "dropout": lambda: nn.Dropout(n[0] / 100),
        "attention": lambda: nn.MultiheadAttention(inputs, n[1], n[2] / 100, batch_first=True),
    }
    module = makers.get(layer.kind, nn.Identity)()
    if layer.kind == "attention" and n[3]:
        module.relative_bias = nn.Parameter(torch.zeros(n[1], 2 * n[3] + 1))
    return module


def attend(module: Any, x: Tensor, axis: int, reach: int) -> Tensor:
    board = x.transpose(1, 2) if axis == COLUMNS else x
    lines = board.flatten(0, 1)
    bias = None
    if reach:
        places = torch.arange(lines.shape[1])
        distances = (places[None, :] - places[:, None]).clamp(-reach, reach)
        bias = module.relative_bias[:, reach + distances].repeat(len(lines), 1, 1)
    mixed = module(lines, lines, lines, attn_mask=bias, need_weights=False)[0].view(board.shape)
    return mixed.transpose(1, 2) if axis == COLUMNS else mixed


def apply(layer: Layer, module: Any, nodes: list[Tensor]) -> Tensor:
    x, n = nodes[layer.source], layer.numbers
    match layer.kind:
        case "convolution" | "transposed" | "batch_norm":
            # Only views: the channels stay last in memory, where PyTorch is fastest.
            return module(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        case "positions":
            places = module.weight[: x.shape[1 + n[0]]]
            return x + (places[:, None] if n[0] == COLUMNS else places)
        case "add":
            return x + nodes[n[0]]
        case "attention":
            return attend(module, x, n[0], n[3])
    return module(x)


class Twin:
    """Takes and gives [batch][columns][rows][channels]. `root` has the weights, by their names."""

    def __init__(self, design: Design) -> None:
        self.root = nn.ModuleDict()
        self.steps = [(layer, module_of(layer)) for layer in design.layers]
        for layer, module in self.steps:
            *path, leaf = layer.name.split(".")
            parent = self.root
            for part in path:
                if part not in parent:
                    parent[part] = nn.ModuleDict()
                parent = parent[part]
            parent[leaf] = module

    def __call__(self, x: Tensor) -> Tensor:
        nodes = [x]
        for layer, module in self.steps:
            nodes.append(apply(layer, module, nodes))
        return nodes[-1]
