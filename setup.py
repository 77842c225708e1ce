"""Copies the project template from the repository root into the package. setup.cfg has everything else."""

from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

TEMPLATE_DIRECTORY = Path("spacy_rclus/project")


class BuildWithTemplate(build_py):
    """The repository root is itself a spaCy project, and a clone may have no symlinks to its files."""

    def list_template_files(self) -> list[Path]:
        patterns = (TEMPLATE_DIRECTORY / "manifest.txt").read_text(encoding="utf8").split()
        return [path for pattern in patterns for path in sorted(Path().glob(pattern))]

    def get_source_files(self) -> list[str]:
        return [*super().get_source_files(), *map(str, self.list_template_files())]

    def run(self) -> None:
        super().run()
        for path in self.list_template_files():
            destination = self.build_lib / TEMPLATE_DIRECTORY / path
            self.mkpath(str(destination.parent))
            self.copy_file(str(path), str(destination))


setup(cmdclass={"build_py": BuildWithTemplate})
