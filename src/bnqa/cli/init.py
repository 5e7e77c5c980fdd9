"""`bnqa init`"""

import shlex
import shutil
import sysconfig
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bnqa.cli.own_files import add_own_files, own_profile
from bnqa.errors import BnqaError
from bnqa.scaffold.create import create, has_git_identity
from bnqa.scaffold.refresh import refresh


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, nargs="?", default=Path(), metavar="DIR", help="(default: the current one)"
    )
    parser.add_argument("--profile", metavar="NAME", help="sample (the default), open, paper or german")
    parser.add_argument(
        "--refresh", action="store_true", help="bring a project's pipeline files up to the installed bnqa"
    )
    add_own_files(parser)


def run(options: Namespace) -> None:
    folder = options.folder.expanduser()
    own = own_profile(options, folder)
    if options.refresh:
        if own or options.profile:
            raise BnqaError("--refresh keeps your parameters. To change them, run `bnqa use`.")
        print("\n".join(refresh(folder) or ["The pipeline files were up to date."]))
        print(f"Next: {_command('dvc')} repro")
        return

    had_history = (folder / ".git").exists()
    create(folder, own or options.profile or "sample")
    steps = [f"cd {shlex.quote(str(folder))}"] * (folder != Path())
    print(f"Made a project in {folder.resolve()}. Next:\n")
    for step in (*steps, f"{_command('bnqa')} preflight", f"{_command('dvc')} repro"):
        print(f"  {step}")
    print("\nThen open reports/report.html.")
    if not own:
        print("For your own data, change a `path` in params.yaml.")
    if "translate" in own:
        print(f"{own['translate']['system']['name']} translates; `translate.system` in params.yaml names it.")
    if had_history:
        print("The folder was a Git repository already, so the new files are yours to commit.")
    if not str(folder.resolve()).isascii():
        print("DVC's queue hangs under a path that is not ASCII. For `dvc exp run --queue`, move the folder.")
    if not has_git_identity(folder):
        print("Git has no identity here. Before you commit, set user.name and user.email with `git config`.")


def _command(name: str) -> str:
    """As it has to be typed, whether or not bnqa's environment is activated."""
    ours = Path(sysconfig.get_path("scripts"), name)
    return name if shutil.which(name) == str(ours) or not ours.exists() else shlex.quote(str(ours))
