"""Builds the engine with the project's Makefile, and puts it in the package and on the PATH."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Command, Distribution, setup
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist

# A source distribution carries the engine's source in `source`. A checkout has it two folders up.
HERE = Path(__file__).resolve().parent
ROOT = HERE / "source" if (HERE / "source").is_dir() else HERE.parent.parent
SOURCES = ["Makefile", "engine.c", "core.c", "core.h"]
PROGRAM = ".build/python/2048-engine" + (".exe" if os.name == "nt" else "")
VERSION = re.search(r'ENGINE_VERSION "(.*)"', (ROOT / "lib/version.h").read_text())[1]


# The engine is built for this version of macOS and later ones. From 11 on, pip only knows tags
# whose minor version is 0.
MACOS = "11.0" if platform.machine() == "arm64" else "10.15"


def copy_engine(folder: str) -> None:
    make = shutil.which("gmake") or shutil.which("make")
    if not make:
        raise SystemExit("building 2048-engine needs GNU make and a C compiler")
    (ROOT / PROGRAM).parent.mkdir(parents=True, exist_ok=True)
    environment = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": MACOS}
    subprocess.run([make, "-s", f"ENGINE={PROGRAM}"], cwd=ROOT, env=environment, check=True)
    os.makedirs(folder, exist_ok=True)
    shutil.copy(ROOT / PROGRAM, folder)


class BuildPackage(build_py):
    def run(self) -> None:
        super().run()
        copy_engine(os.path.join(self.build_lib, "engine2048"))


class BuildScripts(Command):
    """Installs the engine itself as a command, since a Python launcher would slow every start."""

    def initialize_options(self) -> None:
        self.build_dir = None

    def finalize_options(self) -> None:
        self.set_undefined_options("build", ("build_scripts", "build_dir"))

    def get_source_files(self) -> list[str]:
        return []

    def run(self) -> None:
        copy_engine(self.build_dir)


class PackSource(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        shutil.copytree(ROOT / "lib", Path(base_dir, "source/lib"))
        for name in SOURCES:
            shutil.copy(ROOT / name, Path(base_dir, "source"))


class NotPure(Distribution):
    def has_ext_modules(self) -> bool:
        return True


# Before setuptools 70.1, this command comes from the package `wheel`.
class BuildWheel(Distribution().get_command_class("bdist_wheel")):
    def get_tag(self) -> tuple[str, str, str]:
        """Tags the wheel for any Python 3, on the platform that the engine was built for."""
        machine = super().get_tag()[2]
        if machine.startswith("macosx"):  # Python itself may be universal, but the engine is not
            machine = f"macosx_{MACOS.replace('.', '_')}_{platform.machine()}"
        return "py3", "none", machine


setup(
    version=VERSION,
    scripts=[PROGRAM],
    distclass=NotPure,
    cmdclass={
        "build_py": BuildPackage,
        "build_scripts": BuildScripts,
        "sdist": PackSource,
        "bdist_wheel": BuildWheel,
    },
)
