"""Print pip constraints that pin each dependency to its lowest declared version."""

import re
import tomllib
from pathlib import Path

root = Path(__file__).parent.parent
project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
for requirement in project["dependencies"]:
    name, version = re.match(r"([\w-]+)[>=]=([\w.]+)", requirement).groups()
    if name == "torch":  # an older one would be a download of several gigabytes
        version = re.search(r"^torch==(.+)", (root / "constraints.txt").read_text(), re.M)[1]
    print(f"{name}=={version}")
