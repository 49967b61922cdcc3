"""A user's settings for git change nothing, and their hooks work."""

import subprocess
from pathlib import Path

import pytest

from ctxspec_reference import GitError, Note, Workspace
from ctxspec_reference.relay.repository import Repository
from prerequisites import needs
from support import write


def git(*arguments, check=True):
    return subprocess.run(["git", *arguments], check=check, capture_output=True).stdout.decode()


def init(*options):
    git("init", "-q", "--initial-branch=main", *options)
    git("config", "user.name", "test")
    git("config", "user.email", "test@example.invalid")


@pytest.mark.parametrize(
    "setting",
    [
        "status.showUntrackedFiles=no",
        "commit.cleanup=strip",
        "i18n.commitEncoding=ISO-8859-1",
        "i18n.logOutputEncoding=ISO-8859-1",
        "color.ui=always",
        "log.follow=true",
    ],
)
def test_a_setting_changes_no_commit_and_no_history(setting):
    init()
    git("config", *setting.split("="))
    workspace = Workspace(".")
    assert workspace.history() == []
    note = workspace.record(Note("learning", "Tabs are wide."))
    commit = workspace.commit("#12 café")
    assert workspace.history(note.id) == workspace.history() == [(commit, "#12 café")]


def test_a_signature_is_not_taken_for_a_commit():
    init()
    workspace = Workspace(".")
    workspace.record(Note("learning", "Tabs are wide."))
    workspace.commit("Note it")
    signature = "gpgsig -----BEGIN SSH SIGNATURE-----\n x\n -----END SSH SIGNATURE-----"
    Path("signed").write_text(
        git("cat-file", "commit", "HEAD").replace("\n\n", f"\n{signature}\n\n")
    )
    commit = git("hash-object", "-t", "commit", "-w", "signed").strip()
    git("update-ref", "HEAD", commit)
    git("config", "log.showSignature", "true")
    assert workspace.history() == [(commit, "Note it")]


def test_a_hook_sees_the_notes_through_its_pattern(monkeypatch):
    init()
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    hook = "#!/bin/sh\n! git grep --cached -q secret -- '*.md' || { echo A secret; exit 1; }"
    write(".git/hooks/pre-commit", hook).chmod(0o755)
    workspace = Workspace(".")
    workspace.record(Note("learning", "Tabs are wide."))
    commit = workspace.commit("Note it")
    workspace.record(Note("learning", "The secret is 42."))
    with pytest.raises(GitError, match="A secret"):
        workspace.commit("Note that too")
    assert (workspace.history(), workspace.history("*.md")) == ([(commit, "Note it")], [])


@pytest.mark.parametrize("operation", ["cherry-pick", "revert", "merge", "rebase"])
@pytest.mark.parametrize("has_reftable", [False, True])
def test_a_relay_sees_an_operation_that_stopped_at_a_conflict(operation, has_reftable):
    needs(*["git-2.45"] * has_reftable)
    init(*["--ref-format=reftable"] * has_reftable)
    for text, then in (("0", ["branch", "other"]), ("1", ["switch", "other"]), ("2", ["status"])):
        git("add", write("a.txt", text))
        git("commit", "-m", text)
        git(*then)
    repository = Repository(".")
    assert repository.head() == git("rev-parse", "HEAD").strip()
    assert not repository.is_mid_operation()
    git(operation, "main", check=False)
    assert repository.is_mid_operation()
    git(operation, "--abort")
    assert not repository.is_mid_operation()
