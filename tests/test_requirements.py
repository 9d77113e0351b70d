"""Ladybug is required only where it has a wheel."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
[LADYBUG] = [Requirement(line) for line in PROJECT["dependencies"] if line.startswith("ladybug")]


@pytest.mark.parametrize(
    ("python", "system", "machine", "version", "has_wheel"),
    [
        ("3.11", "linux", "x86_64", "#1 SMP Debian 6.1.0-18", True),
        ("3.14", "win32", "AMD64", "10.0.22631", True),
        ("3.12", "darwin", "arm64", "Darwin Kernel Version 24.1.0: Thu Oct 10", True),
        ("3.12", "darwin", "arm64", "Darwin Kernel Version 23.6.0: Mon Jul 29", False),
        ("3.15", "linux", "x86_64", "#1 SMP", False),
        ("3.12", "linux", "riscv64", "#1 SMP", False),
    ],
)
def test_ladybug_is_left_out_where_it_has_no_wheel(python, system, machine, version, has_wheel):
    names = "python_version", "sys_platform", "platform_machine", "platform_version"
    platform = dict(zip(names, (python, system, machine, version), strict=True))
    assert LADYBUG.marker.evaluate(platform) == has_wheel
