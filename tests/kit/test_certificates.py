"""`certify` and `verify`, on a spec version with few cases. tests/installing/ has the real one."""

import base64
import hashlib
import json
import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from securesystemslib.dsse import Envelope
from securesystemslib.signer import SSlibKey

from certifying import FILE, certify, command, few_cases, members, refusal, repack  # noqa: F401
from ctxspec.catalog.spec import adapter_profile_names
from ctxspec.certificates import archive
from prerequisites import needs
from support import PLAIN_FITTER, one_in, write, write_fitter

ANSWERS, PLANS = "1-window/answers.jsonl", "1-window/plans.jsonl"


def make_keys(name):
    needs("openssl")
    private, public = f"{name}.pem", f"{name}.pub"
    subprocess.run(["openssl", "genpkey", "-algorithm", "ed25519", "-out", private], check=True)
    subprocess.run(["openssl", "pkey", "-in", private, "-pubout", "-out", public], check=True)


@pytest.mark.parametrize("profile", one_in(8, zip(adapter_profile_names())))
def test_each_profile_verifies_without_a_process_or_a_directory(profile, monkeypatch):
    assert certify("reference", "--profile", profile, "--seed", 3).code == 0
    monkeypatch.delattr(subprocess, "Popen")
    monkeypatch.delattr("os.mkdir")
    finished = command("verify", FILE)
    assert finished.code == 0, finished
    assert f"Profile: {profile} on Reference{profile.capitalize()}, " in finished.out
    assert "in 9 generated cases" in finished.out
    assert "partial" not in finished.out
    assert "Only a new run" in finished.out


def test_the_statement():
    adapter = write_fitter("name, version, never_sees = 'mine', '2.1', ['tools']")
    certify(adapter, "--artifact", write("mine.whl", "the product"))
    statement = json.loads(members()["statement.json"])
    assert {subject["name"]: subject["digest"]["sha256"] for subject in statement["subject"]} == {
        name: hashlib.sha256(Path(name).read_bytes()).hexdigest()
        for name in ("adapter.py", "mine.whl")
    }
    predicate = statement["predicate"]
    assert predicate["implementation"] == {"name": "mine", "version": "2.1"}
    assert predicate["profiles"][0]["narrowed"] == {"never_sees": ["tools"]}
    assert b'"budget"' not in members()[ANSWERS]
    assert 'condition: with never_sees = ["tools"]' in command("verify", FILE).out
    assert command("verify", FILE, "--artifact", "mine.whl").code == 0
    assert refusal("--artifact", adapter).startswith("another artifact")


def test_a_warning_is_certified_as_one():
    finished = certify(
        write_fitter("""
        def fit(self, messages, budget):
            try:
                return super().fit(messages, budget)
            except ctxspec.Refused:
                return messages
    """)
    )
    assert "WARNING window.overflow-is-loud" in finished.out
    assert "warned: window.overflow-is-loud" in command("verify", FILE).out
    outcome = {"window.overflow-is-loud": "passed"}
    repack(members(), lambda predicate: predicate["profiles"][0]["outcomes"].update(outcome))
    assert refusal().startswith("edited verdict: window.overflow-is-loud is stated as passed")


def test_a_failed_run_gets_its_report_and_leaves_the_folder_alone():
    write("out/it.cert", "an older one")
    adapter = write_fitter("def fit(self, messages, budget): return messages")
    finished = command("certify", adapter, "--out", "out/it.cert", "--json", "report.json")
    assert finished.code == 1
    assert "FAILED window.fits-budget" in finished.out
    assert json.loads(Path("report.json").read_text())["verdict"] == "fail"
    assert [path.read_text() for path in Path("out").iterdir()] == ["an older one\n"]


def test_an_incomplete_run_gets_no_certificate():
    assert certify(write_fitter("reserve = 1e12")).code == 3
    assert not FILE.exists()


def test_signatures():
    make_keys("ours")
    make_keys("theirs")
    certify(PLAIN_FITTER, "--key", "ours.pem")
    assert "made with the key" in command("verify", FILE, "--key", "ours.pub").out
    assert "NOT checked" in command("verify", FILE).out
    assert refusal("--key", "theirs.pub").startswith("another key")
    assert "not a public Ed25519 key" in command("verify", FILE, "--key", "ours.pem").err
    assert "not a private Ed25519 key" in certify(PLAIN_FITTER, "--key", "ours.pub").err

    contents = members()
    envelope = json.loads(contents.pop("envelope.json"))
    public = serialization.load_pem_public_key(Path("ours.pub").read_bytes())
    key = SSlibKey.from_crypto(public, envelope["signatures"][0]["keyid"])
    assert Envelope.from_dict(json.loads(json.dumps(envelope))).verify([key], 1)

    payload = base64.b64decode(envelope["payload"])
    envelope["payload"] = base64.b64encode(payload.replace(b"PlainFitter", b"Acme", 1)).decode()
    repack(contents | {"envelope.json": json.dumps(envelope)})
    assert refusal("--key", "ours.pub").startswith("wrong signature")
    repack(contents | {"statement.json": payload})
    assert refusal("--key", "ours.pub").startswith("no signature")


def emptied(answers):
    lines = [json.loads(line) for line in answers.splitlines()]
    edited = (
        line | {"result": []} if line.get("call") == "fit" and "result" in line else line
        for line in lines
    )
    return "".join(json.dumps(record) + "\n" for record in edited).encode()


def first_twice(lines):
    first, *others, _ = lines.splitlines(keepends=True)
    return b"".join([first, *others, first])


@pytest.mark.parametrize(
    ("member", "edit", "plainly", "with_new_digests"),
    [
        (ANSWERS, emptied, "edited answers", "edited verdict or answers"),
        (
            ANSWERS,
            lambda data: data[: data.rindex(b'{"case"')],
            "edited answers",
            "missing answers",
        ),
        (ANSWERS, lambda data: data.split(b"\n", 1)[1], "edited answers", "missing answers"),
        (ANSWERS, lambda data: data + data, "edited answers", "edited answers: there are extra"),
        (ANSWERS, lambda data: data.replace(b"result", b"op"), "edited answers", "edited answers"),
        (ANSWERS, lambda data: None, "missing answers", "missing answers"),
        (PLANS, first_twice, "swapped cases", "swapped cases"),
        ("1-window/seeded-plans.jsonl", lambda data: b"", "swapped cases", "swapped cases"),
        ("run-me.py", lambda data: b"print()", "stray member", "stray member"),
    ],
)
def test_an_edited_member(member, edit, plainly, with_new_digests):
    certify(PLAIN_FITTER, "--seed", 7)
    contents = members()
    contents[member] = edit(contents.get(member))
    contents = {name: data for name, data in contents.items() if data is not None}
    repack(contents)
    assert refusal().startswith(plainly)
    repack(contents, lambda predicate: None)
    assert refusal().startswith(with_new_digests)


@pytest.mark.parametrize(
    ("edit", "name"),
    [
        (lambda predicate: predicate.update(verdict="fail"), "edited verdict"),
        (lambda predicate: predicate.update(seed=8), "swapped cases"),
        (lambda predicate: predicate["spec"].update(digest="0" * 64), "another spec"),
        (
            lambda predicate: predicate["profiles"][0].update(narrowed={}),
            "edited statement: narrowed",
        ),
        (lambda predicate: predicate["profiles"][0].update(cases=5000), "edited statement: cases"),
        (lambda predicate: predicate["profiles"][0].update(settings={}), "missing answers|edited"),
        (lambda predicate: predicate["profiles"][0].update(profile="../x"), "edited statement"),
        (
            lambda predicate: predicate["profiles"].append(
                predicate["profiles"][0] | {"adapter": "B"}
            ),
            "missing cases",
        ),
        (lambda predicate: predicate.pop("kit"), "damaged statement"),
    ],
)
def test_an_edited_statement(edit, name):
    certify(write_fitter("never_sees = ['tools']"), "--seed", 7)
    repack(members(), edit)
    assert refusal().startswith(tuple(name.split("|")))


def test_what_the_kit_saw_is_edited_into_nonsense():
    certify("reference", "--profile", "evidence")
    contents, name = members(), "1-evidence/answers.jsonl"
    lines = [json.loads(line) for line in contents[name].splitlines()]
    lines = [line | {"value": 7} if "saw" in line else line for line in lines]
    contents[name] = "".join(json.dumps(line) + "\n" for line in lines).encode()
    repack(contents, lambda predicate: None)
    assert refusal().startswith("edited")


def test_archives_past_their_limits(monkeypatch):
    certify()
    contents = members()
    repack(contents | {ANSWERS: b" " * (65 << 20)}, lambda predicate: None)
    assert refusal().startswith("archive past its limit: a line")
    monkeypatch.setattr(archive, "MAX_EXPANDED", 60 << 20)
    assert refusal().startswith("archive past its limit: it expands to over 60 MiB")
    repack(contents | {"statement.json": b" " * (17 << 20)})
    assert refusal().startswith("archive past its limit: statement.json")
    repack({f"{number}{'x' * 60000}": b"" for number in range(300)})
    assert refusal().startswith("archive past its limit: its index")
    with FILE.open("wb") as file:
        file.truncate(257 << 20)
    assert refusal().startswith("archive past its limit: the file has over 256 MiB")
    monkeypatch.setattr(archive, "MAX_EXPANDED", 1000)
    assert "too large" in certify().err


def test_a_new_run():
    adapter = write_fitter("""
        def fit(self, messages, budget):
            return messages if os.path.exists("broken") else super().fit(messages, budget)
    """)
    certify(adapter)
    assert "so does a new run" in command("verify", FILE, "--adapter", adapter).out
    assert refusal("--adapter", PLAIN_FITTER).startswith("another adapter")
    Path("broken").touch()
    assert refusal("--adapter", adapter).startswith("failed again")


def test_a_newer_format_asks_for_a_newer_kit():
    certify()
    repack(members(), lambda predicate: predicate.update(format=2))
    finished = command("verify", FILE)
    assert (finished.code, "Upgrade ctxspec" in finished.err) == (2, True)
