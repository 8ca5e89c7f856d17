"""A bare Debian root with no network, in which an ordinary account runs the standalone program."""

import csv
import io
import shutil
import subprocess
from pathlib import Path

INSTALLED = "/opt/Clínica São João/prostate-horizon"
HOME = "/home/Dr Müller"
# The mounts vanish with their namespace, and every process with the first.
_ENTER = """
root=$1 folder=$1$2 account=$3; shift 3
mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/dev/shm"
mount --bind /tmp/.X11-unix "$root/tmp/.X11-unix"
mount --bind -o ro "$folder" "$folder"
chroot --userspec="$account" "$root" "$@" || exit
"""


class CleanRoot:
    def __init__(self, path, archive):
        self.path, self.home, self.folder = Path(path), Path(path + HOME), Path(path + INSTALLED)
        self.path.chmod(0o755)
        for folder in (self.home, self.folder.parent):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        self.home.chmod(0o777)
        for folder in (Path("/tmp/.X11-unix"), self.path / "tmp/.X11-unix", self.path / "dev/shm"):
            if not folder.exists():
                folder.mkdir()
                folder.chmod(0o1777)
        subprocess.run(["tar", "-xf", archive, "-C", self.folder.parent], check=True)

    def command(self, *words, account="1000:1000"):
        return [
            "unshare", "--mount", "--net", "--pid", "--kill-child",
            "sh", "-ec", _ENTER, "sh", self.path, INSTALLED, account,
            "env", "-i", "-C", HOME, f"HOME={HOME}", "PATH=/usr/sbin:/usr/bin:/sbin:/bin",
            *map(str, words),
        ]  # fmt: skip

    def run(self, *words, status=0, **options):
        command = self.command(*words, **options)
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
        assert done.returncode == status, done.stderr
        return done.stdout

    def app(self, *arguments):
        """The rows of the table that it prints."""
        printed = self.run(f"{INSTALLED}/prostate-horizon", *arguments)
        return list(csv.DictReader(io.StringIO(printed)))
