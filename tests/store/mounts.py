"""Disks that are really full or read-only."""

import shutil
import subprocess
import sys

import pytest

SMALL_MOUNT = 'mount -t tmpfs -o size=8m small "$0"'
READ_ONLY_MOUNT = 'mount --bind -o ro "$0" "$0"'


def with_own_mounts(mount, folder, script, *arguments):
    """Run Python where `mount` has changed the folder. Permissions alone would not stop root."""
    shell = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    probe = [*shell, mount, folder]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("this system does not let a process make its own mounts")
    python = [sys.executable, "-c", script, folder, *arguments]
    done = subprocess.run(
        [*shell, f'{mount} && exec "$@"', folder, *python], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()
