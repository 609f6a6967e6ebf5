"""Packs installed distributions as wheels, for pip to install without an index: wheels.py FOLDER NAME..."""

import sys
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZipFile

from packaging.requirements import Requirement

# An installer writes these, and would write them again.
INSTALLER_FILES = {"INSTALLER", "REQUESTED", "direct_url.json"}


def pack(name, folder):
    installed = distribution(name)
    stem = installed.name.lower().replace("-", "_")
    with ZipFile(folder / f"{stem}-{installed.version}-py3-none-any.whl", "w") as wheel:
        for file in installed.files:
            if file.parts[0] != ".." and file.suffix != ".pyc" and file.name not in INSTALLER_FILES:
                wheel.write(file.locate(), str(file))
    for requirement in map(Requirement, installed.requires or []):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            pack(requirement.name, folder)


wheels = Path(sys.argv[1])
wheels.mkdir()
for wanted in sys.argv[2:]:
    pack(wanted, wheels)
