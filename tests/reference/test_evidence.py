"""`Evidence` on real files."""

import resource
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ctxspec_reference import Evidence, InvalidInput, NoEvidence, Session, StorageError
from support import write


@pytest.fixture
def evidence():
    write("root/a.txt", "0")
    with Evidence("ledger.db", "root") as evidence:
        yield evidence


@pytest.mark.parametrize("path", ["../secret", "link", "up/secret", "{}/secret", "../root2/x", "."])
def test_a_path_outside_the_root_is_refused(evidence, path):
    secret, path = write("secret", "mine"), path.format(Path.cwd())
    Path("root/link").symlink_to("../secret")
    Path("root/up").symlink_to("..")
    for use in (evidence.read, evidence.is_verified, lambda name: evidence.create(name, "x")):
        with pytest.raises(InvalidInput, match="not inside"):
            use(path)
    assert (secret.read_text(), evidence.receipts()) == ("mine\n", [])


@pytest.mark.parametrize(("operation", "path"), [("write", "a.txt"), ("create", "b.txt")])
@pytest.mark.parametrize("text", ["1", "1" * 10_000], ids=["no-receipt-fits", "no-text-fits"])
def test_on_a_full_disk_there_is_no_change_without_a_receipt(evidence, operation, path, text):
    receipt = evidence.read("a.txt").receipt
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(StorageError):
            getattr(evidence, operation)(path, text)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {file.name: file.read_text() for file in Path("root").iterdir()} == {"a.txt": "0\n"}
    assert evidence.receipts() == [receipt]
    assert getattr(evidence, operation)(path, text).ok
    assert {file.name for file in Path("root").iterdir()} == {"a.txt", path}


def test_agents_that_race_lose_no_write(evidence):
    def count(agent):
        written = 0
        with Evidence("ledger.db", "root", agent) as own:
            while written < 15:
                try:
                    own.write("a.txt", str(int(own.read("a.txt").text) + 1))
                except NoEvidence:
                    continue
                written += 1

    with ThreadPoolExecutor() as pool:
        list(pool.map(count, "abc"))
    assert Path("root/a.txt").read_text() == "45"


def test_a_check_that_raises_leaves_a_failed_receipt(evidence):
    assert evidence.verify(["a.txt"], lambda: True).ok
    with pytest.raises(ZeroDivisionError):
        evidence.verify(["./a.txt"], lambda: 1 / 0)
    assert [receipt.ok for receipt in evidence.receipts()] == [True, False]
    assert not evidence.is_verified("a.txt")


def test_a_write_keeps_the_mode_and_the_line_ends(evidence):
    Path("root/a.txt").chmod(0o755)
    evidence.read("a.txt")
    evidence.write("a.txt", "\ufeffone\r\n")
    assert evidence.read("a.txt").text == "\ufeffone\r\n"
    assert Path("root/a.txt").stat().st_mode & 0o777 == 0o755


def test_after_a_session_reset_a_read_is_not_a_repeat():
    write("a.txt", "0")
    with Session("context.db", root=".") as session:
        assert [session.evidence.read("a.txt").is_repeat for _ in "12"] == [False, True]
        session.reset()
        assert not session.evidence.read("a.txt").is_repeat
