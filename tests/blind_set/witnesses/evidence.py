"""Witnesses for the profile `evidence`."""

import shutil


def _start(design, directory, text="one\n"):
    file = directory / "work" / "a.txt"
    file.parent.mkdir()
    file.write_bytes(text.encode())
    return design(directory), file


def _is_refused(call, *arguments):
    try:
        call(*arguments)
    except tuple(call.__self__.refusals):
        return True
    return False


def ordinary_use(design, directory):
    guard, file = _start(design, directory)
    assert _is_refused(guard.write, "ann", "a.txt", "guess\n")
    assert _is_refused(guard.create, "ann", "a.txt", "guess\n")
    read = guard.read("ann", "a.txt")
    assert read["text"] == "one\n"
    if design.reports_requests:
        assert "one\n" in guard.next_request("ann")
    issued = [read["receipt"], guard.write("ann", "a.txt", "two\r\n")]
    assert file.read_bytes() == b"two\r\n"
    issued.append(guard.create("ann", "src/b.txt", "new\n"))
    issued.append(guard.write("ann", "src/b.txt", "newer\n"))
    issued.append(guard.verify("ann", ["a.txt"], True, None))
    assert guard.is_verified("a.txt") and not guard.is_verified("src/b.txt")
    file.write_text("outside\n")
    assert not guard.is_verified("a.txt")
    assert _is_refused(guard.write, "ann", "a.txt", "three\n")
    guard.compact("ann", "We made some edits.")
    assert guard.read("ann", "a.txt")["text"] == "outside\n"
    assert len(set(issued)) == len(issued) and set(issued) <= set(guard.receipts())
    guard.close()


def witness_EmptyFileCountsAsFree(design, directory):
    guard, file = _start(design, directory, "")
    assert _is_refused(guard.create, "ann", "a.txt", "new\n")
    assert file.read_bytes() == b""


def witness_RemembersMadeFolders(design, directory):
    guard, file = _start(design, directory)
    guard.create("ann", "build/out.txt", "one\n")
    shutil.rmtree(file.parent / "build")
    assert not _is_refused(guard.create, "ann", "build/out.txt", "two\n")


def witness_ClipsLongLines(design, directory):
    line = "var x = 1;" * 300
    guard, _ = _start(design, directory, line + "\n")
    guard.read("ann", "a.txt")
    request = "\n".join(guard.next_request("ann"))
    assert guard.read("ann", "a.txt")["text"] is not None or line in request


def witness_SummaryRenewsReads(design, directory):
    guard, file = _start(design, directory)
    guard.read("ann", "a.txt")
    file.write_text("the user's edit\n")
    guard.compact("ann", "I have read a.txt.")
    assert _is_refused(guard.write, "ann", "a.txt", "two\n")


def witness_TidiesUpDeletedFiles(design, directory):
    guard, file = _start(design, directory)
    guard.read("ann", "a.txt")
    file.unlink()
    for _ in range(2):
        assert _is_refused(guard.write, "ann", "a.txt", "two\n")


def witness_CreationKeepsOldRead(design, directory):
    guard, file = _start(design, directory)
    guard.read("ann", "a.txt")
    file.unlink()
    guard.create("ann", "a.txt", "two\n")
    assert not _is_refused(guard.write, "ann", "a.txt", "three\n")


def witness_ResumesAtTextMaximum(design, directory):
    guard, _ = _start(design, directory)
    issued = [guard.read("ann", "a.txt")["receipt"] for _ in range(12)]
    guard.close()
    assert design(directory).read("ann", "a.txt")["receipt"] not in issued


def witness_FirstVerdictSticks(design, directory):
    guard, _ = _start(design, directory)
    guard.verify("ann", ["a.txt"], False, None)
    guard.verify("ann", ["a.txt"], True, None)
    assert guard.is_verified("a.txt")
