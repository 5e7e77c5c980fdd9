"""Real Git and DVC projects, copied from this repository."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML

ROOT = Path(__file__).parents[2]
PARTS = (
    *(".dvc/config", ".dvc/.gitignore", ".dvcignore", ".gitignore", "dvc.yaml", "params.yaml"),
    *("src", "scripts", "expectations", "profiles", "data/sample"),
    *("data/ratings/.gitkeep", "data/recordings/.gitkeep"),
)
_HUNG = 900  # Seconds. A command that waits for good must not take the whole test run with it.


@dataclass
class Project:
    root: Path

    def attempt(self, *command, **variables):
        identity = {
            f"GIT_{who}_{what}": "tests" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
        }
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, **identity, "PATH": path, **variables}
        command = [str(part) for part in command]
        return subprocess.run(
            command, cwd=self.root, env=environment, capture_output=True, text=True, timeout=_HUNG
        )

    def run(self, *command, **variables):
        result = self.attempt(*command, **variables)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def commit(self, tag):
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "--allow-empty", "--message", tag)
        self.run("git", "tag", tag)

    def clone(self, target, *options):
        self.run("git", "clone", "--quiet", *options, self.root, target)
        return Project(target)

    def set(self, key, value):
        yaml, file = YAML(), self.root / "params.yaml"
        params = section = yaml.load(file)
        *sections, last = key.split(".")
        for name in sections:
            section = section[name]
        section[last] = value
        yaml.dump(params, file)

    def json(self, path):
        return json.loads((self.root / path).read_bytes())


def new_project(root):
    for part in PARTS:
        (root / part).parent.mkdir(parents=True, exist_ok=True)
        if (ROOT / part).is_dir():
            shutil.copytree(ROOT / part, root / part)
        else:
            shutil.copy(ROOT / part, root / part)
    project = Project(root)
    project.run("git", "init", "--quiet", "--initial-branch", "main")
    return project
