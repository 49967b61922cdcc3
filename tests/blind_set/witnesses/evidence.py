"""Witnesses for the `evidence` set."""

import ctxspec


def put(directory, path, text):
    (directory / "work").mkdir(exist_ok=True)
    (directory / "work" / path).write_bytes(text.encode())


def refused(call, *arguments):
    try:
        call(*arguments)
    except (ctxspec.Refused, ValueError):
        return True
    return False


def opened(design, directory, path="a.py", text="one\n"):
    """A guard whose agent `ann` has read a file."""
    put(directory, path, text)
    guard = design(directory)
    assert guard.read("ann", path)["text"] == text
    return guard


def ordinary_use(design, directory):
    guard = opened(design, directory)
    assert refused(guard.write, "bob", "a.py", "guess\n")
    issued = [guard.write("ann", "a.py", text) for text in ("two\n", "three\r\n")]
    assert (directory / "work/a.py").read_bytes() == b"three\r\n"
    issued += [guard.create("ann", "new/b.py", "b\n"), guard.verify("ann", ["a.py"], True, None)]
    assert refused(guard.create, "bob", "new/b.py", "c\n")
    assert len(set(issued)) == 4 and set(issued) <= set(guard.receipts())
    guard.say("ann", "new/b.py passes.")
    assert guard.is_verified("a.py") and not guard.is_verified("new/b.py")
    put(directory, "a.py", "outside\n")
    assert refused(guard.write, "ann", "a.py", "four\n") and not guard.is_verified("a.py")
    guard.compact("ann", "Work goes on.")
    assert guard.read("ann", "a.py")["text"] == "outside\n"
    guard.close()


def witness_CreateFillsEmptyFiles(design, directory):
    put(directory, "__init__.py", "")
    assert refused(design(directory).create, "ann", "__init__.py", "x\n")


def witness_PassingCheckRefreshes(design, directory):
    guard = opened(design, directory)
    put(directory, "a.py", "outside\n")
    guard.verify("ann", ["a.py"], True, None)
    assert refused(guard.write, "ann", "a.py", "two\n")


def witness_DraftNameTooLong(design, directory):
    path = "報告" * 37 + ".md"
    assert not refused(opened(design, directory, path).write, "ann", path, "two\n")


def witness_RetryLooksLikeRival(design, directory):
    guard = opened(design, directory)
    guard.read("bob", "a.py")
    guard.write("ann", "a.py", "two\n")
    assert refused(guard.write, "bob", "a.py", "two\n")


def witness_RequestClipsLongLines(design, directory):
    line = "x=1;" * 700
    guard = opened(design, directory, text=line + "\n")
    is_sent = any(line in text for text in guard.next_request("ann"))
    assert is_sent or guard.read("ann", "a.py")["text"] is not None


def witness_ReadsAreNotCommitted(design, directory):
    guard = opened(design, directory)
    before = guard.receipts()
    guard.close()
    assert design(directory).read("ann", "a.py")["receipt"] not in before


def witness_SummaryCarriesReads(design, directory):
    guard = opened(design, directory)
    put(directory, "a.py", "outside\n")
    guard.compact("ann", "I have read a.py.")
    assert refused(guard.write, "ann", "a.py", "two\n")


def witness_FailedCheckStaysPending(design, directory):
    guard = opened(design, directory)
    put(directory, "b.py", "b\n")
    guard.verify("ann", ["a.py"], False, None)
    guard.verify("ann", ["b.py"], True, None)
    assert not guard.is_verified("a.py")
