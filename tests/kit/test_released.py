"""What has been released stays: each frozen spec version, and the files that users have stored.

tests/stored/ holds what each release wrote. test_stored.py opens the reference's files.
"""

import json
import os
import subprocess
import sys
import tarfile
import zipfile
from collections import Counter
from pathlib import Path

import pytest

from ctxspec.cases.scenarios import released_scenarios
from ctxspec.cases.versions import describe_profile, load_version, released_cases
from ctxspec.catalog.spec import SPEC_VERSION, profile_names, profile_spec
from ctxspec.support.validation import schema_file
from support import ROOT, blocks, ctxspec, one_in, run, write

STORED = ROOT / "tests" / "stored"
RELEASE = STORED / "release-1"
FROZEN = {
    1: "fb640753b1745abfd950d4a956566e9d72d774f31286522656fc52e5351e4e19",
    2: "a9f594a69ced452b3d609abb47f347cbfbc7a402993e24ed1aeaf75bd5c20daf",
}
RELEASED_PROFILES = list(load_version(1).profiles)
RELY_ON_WORDS = {"adapters-2": "root=self.directory", "adapters-3": "count_words(history)"}
QUICK = {1: ("budget", "promotion"), 2: ("assumptions",)}


def test_digest_of_each_frozen_version():
    assert {number: load_version(number).digest for number in FROZEN} == FROZEN
    assert not any(load_version(number).is_draft for number in FROZEN)


def test_digests_of_todays_rules_and_plans_are_those_of_todays_version():
    """If that is frozen, raise SPEC_VERSION. `nox -s docs` then writes the new draft."""
    specs = map(profile_spec, profile_names())
    today = {spec.name: describe_profile(spec, spec.certificate_cases) for spec in specs}
    assert load_version(SPEC_VERSION).profiles == today


@pytest.mark.parametrize("number", range(1, SPEC_VERSION + 1))
def test_since_selects_the_rules_of_each_version(number):
    selected = {name: [*profile_spec(name).as_of(number).rules] for name in profile_names()}
    listed = {name: [*entry["rules"]] for name, entry in load_version(number).profiles.items()}
    assert {name: sorted(rules) for name, rules in selected.items() if rules} == {
        name: sorted(rules) for name, rules in listed.items()
    }


def required_fields(definition, pointer=""):
    """Each object in a schema by its JSON pointer, with the fields that it must have."""
    if isinstance(definition, dict) and ("properties" in definition or pointer.endswith(".args")):
        yield pointer, definition.get("required", [])
    parts = definition.items() if isinstance(definition, dict) else enumerate(definition)
    for key, part in parts:
        if isinstance(part, dict | list):
            yield from required_fields(part, f"{pointer}/{key}")


@pytest.mark.parametrize("profile", RELEASED_PROFILES)
def test_a_released_adapter_needs_no_new_call_argument_or_field(profile):
    released = json.loads((RELEASE / "required-fields.json").read_bytes())[profile]
    today = dict(required_fields(schema_file(f"calls/{profile}")["$defs"]))
    added = {pointer: set(today[pointer]) - set(fields) for pointer, fields in released.items()}
    assert {pointer: fields for pointer, fields in added.items() if fields} == {}
    needed = {
        f"/{op}.args" for op, call in profile_spec(profile).calls.items() if not call.optional
    }
    assert needed <= released.keys()


def test_a_signed_and_seeded_certificate():
    file = STORED / "certificate-format-1.zip"
    finished = ctxspec("verify", file, "--key", file.with_suffix(".pub"))
    assert finished.code == 0
    assert "ReferenceAssumptions, 10 of 10 MUSTs tested, in 660 generated cases" in finished.out
    assert "The generator of assumptions has changed" in finished.out


@pytest.mark.parametrize(
    ("number", "profile"),
    [
        pytest.param(number, name, marks=[pytest.mark.slow] * (name not in QUICK[number]))
        for number in FROZEN
        for name in load_version(number).profiles
    ],
)
def test_a_certificate_of_each_profile(number, profile):
    # Stored with xz, in which they take a tenth of the room.
    with (
        tarfile.open(STORED / f"spec-{number}" / f"{profile}.tar.xz") as stored,
        zipfile.ZipFile("it.cert", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as certificate,
    ):
        for member in stored:
            certificate.writestr(member.name, stored.extractfile(member).read())
    finished = ctxspec("verify", "it.cert")
    assert finished.code == 0, finished
    assert f"Spec: version {number}," in finished.out
    subject = "" if profile == "agent" else f"Reference{profile.capitalize()}"
    assert f"Profile: {profile} on {subject}" in finished.out


@pytest.mark.parametrize("number", FROZEN)
def test_the_kit_keeps_the_scenarios_of_each_frozen_version(number):
    kept = Counter(name.partition(".")[0] for name in released_scenarios(number))
    assert kept == {name: each["scenarios"] for name, each in load_version(number).profiles.items()}


def test_a_baseline_and_a_report_of_format_1():
    adapter = write("adapter.py", blocks("README.md", "python")[0])
    finished = run(adapter, "--cases", 12, "--baseline", STORED / "baseline-format-1.json")
    assert finished.code == 0
    assert finished.rule("window.keeps-instructions")["known"] == "Mended in 2.4."
    run("--profile", "window", "--cases", 12)
    compared = ctxspec("diff", STORED / "report-format-1.json", "report.json")
    assert compared.code == 0
    assert "Fixed\n  window.tool-pairs (MUST)" in compared.out


def test_a_baseline_of_format_2():
    adapter = write("adapter.py", (RELEASE / "manual" / "README-1.txt").read_text())
    finished = run(adapter, "--cases", 12, "--baseline", STORED / "baseline-format-2.json")
    assert finished.code == 0
    assert finished.rule("window.keeps-instructions")["known"] == "Mended in 2.4."


def test_a_recipe_with_its_saved_case_and_its_requests(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    case, recipe = STORED / "agent-case-format-1.json", STORED / "recipe-format-1.yaml"
    replayed = ctxspec("replay", case, "--agent", recipe)
    assert replayed.code == 1
    assert "FAILED agent.tool-pairs (MUST)" in replayed.out
    linted = ctxspec("lint", STORED / "requests-format-1.jsonl")
    assert linted.code == 1
    assert "is unanswered" in linted.out


@pytest.mark.slow
def test_the_default_run_has_not_regressed():
    assert run("--baseline", RELEASE / "baseline.json").code == 0
    compared = ctxspec("diff", RELEASE / "report.json", "report.json")
    assert compared.code == 0, compared.out


@pytest.mark.parametrize("profile", RELEASED_PROFILES)
def test_a_saved_case_of_each_profile(profile, monkeypatch):
    [file] = (RELEASE / "cases").glob(f"{profile}.*.json")
    saved = json.loads(file.read_bytes())
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"))
    finished = ctxspec("replay", file, f"mutants.{profile}:{saved['adapter']}")
    assert finished.code == 1
    assert f"FAILED {saved['rule']} (MUST)" in finished.out


@pytest.mark.parametrize(
    "example", sorted((RELEASE / "manual").glob("*.txt")), ids=lambda path: path.stem
)
def test_a_python_example_of_the_manual(example):
    """An adapter also gets the verdict that it had."""
    write("adapter.py", (RELEASE / "manual" / "README-1.txt").read_text())
    source = example.read_text()
    if argument := RELY_ON_WORDS.get(example.stem):  # the changelog's upgrade step
        source = source.replace(argument, f"{argument}, count=count_words")
        source = f"from ctxspec_reference import count_words\n{source}"
    Path("example.py").write_text(source)
    is_test = "test_" in source
    command = ["-m", "pytest", "example.py", "-k", "fits"] if is_test else ["example.py"]
    subprocess.run([sys.executable, *command], check=True, capture_output=True)
    if "(ctxspec." in source:
        is_faulty = example.stem == "README-1"
        assert run("example.py", "--cases", 5 * ("Window" in source)).code == is_faulty


@pytest.mark.parametrize("profile", one_in(8, zip(RELEASED_PROFILES)))
def test_the_kit_keeps_the_cases_of_a_released_default_run(profile):
    entry = load_version(1).profiles[profile]
    with tarfile.open(STORED / "spec-1" / f"{profile}.tar.xz") as archive:
        plans = next(member for member in archive if member.name.endswith("/plans.jsonl"))
        generated = archive.extractfile(plans).readlines()[entry["scenarios"] :]
    assert released_cases(1, profile) == generated[: entry["cases"] // 10]
