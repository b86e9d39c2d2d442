"""Gives a category one colour in all of a page's charts."""

from collections.abc import Iterable, Mapping, Sequence

from tallytree.render.charts.spec import PALETTE, Spec


def share_colours(panels: Iterable[Spec]) -> None:
    known: dict[str, str] = {}
    for panel in panels:
        lookups = {parameter["name"]: parameter["value"] for parameter in panel["params"]}
        # A ring's legend has shares in it, so it lists its plain names too.
        names = lookups.get("sliceNames") or lookups.get("seriesNames")
        if not names:
            continue
        colours = _choose(names, known)
        known = dict(zip(names, colours, strict=True)) | known
        for layer in panel["layer"]:
            if scale := layer["encoding"].get("color", {}).get("scale"):
                scale["range"] = colours


def _choose(names: Sequence[str], known: Mapping[str, str]) -> list[str]:
    """No two series of one chart look alike, even if that costs one its usual colour."""
    kept: dict[int, str] = {}
    for index, name in enumerate(names):
        if name in known and known[name] not in kept.values():
            kept[index] = known[name]
    free = [colour for colour in PALETTE if colour not in kept.values()]
    if kept:
        # The charts show the same kind of thing, so a colour should not mean two of them.
        free.sort(key=lambda colour: colour in known.values())
    return [kept.get(index) or free.pop(0) for index in range(len(names))]
