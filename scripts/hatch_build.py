"""Stamps a wheel with a hash of its contents. bnqa/scaffold/installation.py says why."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Stamp(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        digest = hashlib.sha256()
        files = self.build_config.builder.recurse_included_files()
        for name, path in sorted((file.distribution_path, file.path) for file in files):
            digest.update(name.encode() + hashlib.sha256(Path(path).read_bytes()).digest())
        self._folder = TemporaryDirectory()  # It has to outlive this call.
        stamp = Path(self._folder.name, "build.txt")
        stamp.write_text(f"{self.metadata.version} {digest.hexdigest()}\n")
        build_data["force_include"][str(stamp)] = "bnqa/project/build.txt"
