"""The networks that `bioopt imitate` trains, rebuilt from a model file's metadata.

`Twin(clone_design(metadata)).root` takes the file's tensors with `load_state_dict`.
"""

from networks_torch import COLUMNS, ROWS, Design

PLANES = 11
LONGEST = 64
REACH = 8

Metadata = dict[str, str]


def window(metadata: Metadata, layer: int) -> tuple[int, ...]:
    sight, side = int(metadata["sight"]), int(metadata["kernel"])
    return (1, 2 * sight + 1, 0, sight) if layer == 0 else (side, side, side // 2, side // 2)


def fcn(metadata: Metadata, layers: int, channels: int, logits: int) -> Design:
    design = Design([PLANES])
    for i in range(layers):
        design.add("convolution", channels, *window(metadata, i), name=f"encoder.{i}.conv")
        design.add("batch_norm", name=f"encoder.{i}.norm").add("relu")
    for i, twin in enumerate(reversed(range(layers))):
        width = channels if twin else logits
        design.add("transposed", width, *window(metadata, twin), name=f"decoder.{i}.conv")
        if twin:
            design.add("batch_norm", name=f"decoder.{i}.norm").add("relu")
    return design


def transformer(metadata: Metadata, layers: int, channels: int, logits: int) -> Design:
    heads = int(metadata["heads"])
    relative = metadata["positions"] == "relative"
    design = Design([PLANES]).add("convolution", channels, *window(metadata, 0), name="embedding")
    if relative:
        design.add("relu")
    else:
        design.add("positions", ROWS, LONGEST, name="row_positions")
        design.add("positions", COLUMNS, LONGEST, name="column_positions")
    for block in (f"blocks.{i}" for i in range(layers)):
        for axis, word, reach in ((ROWS, "row", REACH * relative), (COLUMNS, "column", 0)):
            start = design.last
            design.add("layer_norm", name=f"{block}.{word}_norm")
            design.add("attention", axis, heads, 0, reach, name=f"{block}.{word}_attention")
            design.add("add", start)
        start = design.last
        design.add("layer_norm", name=f"{block}.norm")
        design.add("dense", 2 * channels, name=f"{block}.widen").add("relu")
        design.add("dense", channels, name=f"{block}.narrow").add("add", start)
    return design.add("layer_norm", name="norm").add("dense", logits, name="logits")


def clone_design(metadata: Metadata) -> Design:
    build = fcn if metadata["network"] == "fcn" else transformer
    sizes = int(metadata["layers"]), int(metadata["channels"]), 1 + int(metadata["lifts"])
    design = build(metadata, *sizes)
    design.metadata = metadata
    return design
