"""Populations moving over a two-dimensional landscape, as HTML that works in a static page."""

import base64
import hashlib
import io
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

import numpy as np
from matplotlib.image import imsave

from co2lib.base.compiling import Array
from co2lib.plots.style import styles


@dataclass(frozen=True)
class Scene:
    """One position of the slider. For each method, its points at every iteration and a note."""

    function: Callable[[Array], Array]
    bounds: Array
    optimum: Array
    frames: Mapping[str, Sequence[Array]]
    notes: Mapping[str, str]


def animation(scenes: Mapping[str, Scene], slider: str) -> str:
    """A panel per method, a play button, and a slider that steps through the scenes."""
    data = json.dumps(
        [_packed(label, scene) for label, scene in scenes.items()], separators=(",", ":")
    )
    data = data.replace("<", r"\u003c")  # so that no label can end the script
    name = hashlib.sha256(data.encode()).hexdigest()[:12]
    frames = next(iter(scenes.values())).frames
    panels = "".join(
        f'<figure><canvas width="340" height="340" role="img" aria-label="The agents of {method}">'
        f'</canvas><figcaption><b>{method}</b><br><span class="note"></span></figcaption></figure>'
        for method in map(escape, frames)
    )
    last = min(map(len, frames.values())) - 1
    script, style = (Path(__file__).with_suffix(end).read_text("utf-8") for end in (".js", ".css"))
    return (
        f'<div class="co2 co2-swarm" data-swarm="{name}">'
        '<div class="controls"><button>Play</button>'
        f'<label>Iteration <input class="time" type="range" max="{last}" value="0">'
        '<span class="time-value"></span></label>'
        f'<label>{escape(slider)} <input class="place" type="range" max="{len(scenes) - 1}" '
        'value="0"><span class="place-value"></span></label></div>'
        f'<div class="panels">{panels}</div></div><style>{style}</style>'
        f'<script>{script}("{name}", {data});</script>'
    )


def _packed(label: str, scene: Scene) -> dict[str, object]:
    low, high = scene.bounds.T

    def thousandths(points: Array) -> list:
        return np.rint(1000 * (points - low) / (high - low)).astype(int).tolist()

    grid = np.stack(np.meshgrid(*np.linspace(low, high, 170).T), axis=-1)
    heights = scene.function(grid.reshape(-1, 2)).reshape(grid.shape[:2])
    picture = io.BytesIO()
    top = heights.min() + 1.6 * np.ptp(heights)  # so that the peaks stay lighter than the agents
    imsave(picture, heights, cmap="Greys", vmax=top, origin="lower", format="jpeg")
    swarms = [
        {
            "colour": look["color"],
            "note": scene.notes[method],
            "frames": [thousandths(points) for points in scene.frames[method]],
        }
        for method, look in styles(scene.frames).items()
    ]
    return {
        "label": label,
        "picture": f"data:image/jpeg;base64,{base64.b64encode(picture.getvalue()).decode()}",
        "optimum": thousandths(scene.optimum),
        "swarms": swarms,
    }
