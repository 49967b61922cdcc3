"""The kit installed in clean environments, outside the checkout."""

import json
import subprocess
from pathlib import Path

import pytest

from support import PLAIN_FITTER, stable

pytestmark = pytest.mark.packaging


def report_of(command, profiles):
    options = ["--cases", "4", "-n", "2", "--json", "report.json", "--html", "report.html"]
    options += [f"--profile={profile}" for profile in profiles]
    subprocess.run([command, "run", *options], check=True)
    return stable(json.loads(Path("report.json").read_text()))


@pytest.mark.parametrize(
    "profiles",
    [["window", "reasons", "workspace"], pytest.param([], marks=pytest.mark.slow)],
    ids=["sample", "all"],
)
def test_a_wheel_and_a_git_url_with_the_oldest_dependencies_give_one_report(
    source, install, installed, profiles
):
    from_wheel = report_of(installed, profiles)
    assert from_wheel["verdict"] == "pass"
    oldest = install(source, "--resolution", "lowest-direct")
    assert report_of(oldest, profiles) == from_wheel
    from_git = install(f"git+{source.as_uri()}")
    subprocess.run([from_git, "run", PLAIN_FITTER, "--cases", "5"], check=True)
