"""What has been released stays: spec version 1, and the files that users have stored.

tests/reference/test_stored.py does the same for the reference's databases and workspaces.
"""

from ctxspec.catalog import SPEC_VERSION, profile_names, profile_spec
from ctxspec.certificates.versions import describe_profile, load_version
from support import ROOT, blocks, ctxspec, run, write

STORED = ROOT / "tests" / "stored"
FROZEN = {1: "fb640753b1745abfd950d4a956566e9d72d774f31286522656fc52e5351e4e19"}


def test_digest_of_each_frozen_version():
    assert {number: load_version(number).digest for number in FROZEN} == FROZEN
    assert not any(load_version(number).is_draft for number in FROZEN)


def test_digests_of_todays_rules_and_plans_are_those_of_todays_version():
    """If that is frozen, raise SPEC_VERSION. `nox -s docs` then writes the new draft."""
    specs = map(profile_spec, profile_names())
    today = {spec.name: describe_profile(spec, spec.cases * 10) for spec in specs}
    assert load_version(SPEC_VERSION).profiles == today


def test_a_certificate_of_format_1():
    file = STORED / "certificate-format-1.zip"
    finished = ctxspec("verify", file, "--key", file.with_suffix(".pub"))
    assert finished.code == 0
    assert "assumptions on ReferenceAssumptions, 660 generated cases" in finished.out


def test_a_baseline_and_a_report_of_format_1():
    adapter = write("adapter.py", blocks("README.md", "python")[0])
    finished = run(adapter, "--cases", 12, "--baseline", STORED / "baseline-format-1.json")
    assert finished.code == 0
    assert finished.rule("window.keeps-instructions")["known"] == "Mended in 2.4."
    run("--profile", "window", "--cases", 12)
    compared = ctxspec("diff", STORED / "report-format-1.json", "report.json")
    assert compared.code == 0
    assert "Mended\n  window.tool-pairs (MUST)" in compared.out
