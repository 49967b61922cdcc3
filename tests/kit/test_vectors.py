"""`spec/vectors/`: a released plan makes the same calls forever, and gets the same findings."""

import json

import pytest

from ctxspec.catalog.spec import SPEC_VERSION, profile_names, profile_spec
from ctxspec.support.validation import schema
from vectors.features import (
    FOLDER,
    pinned_features,
    required_features,
    stored_vectors,
    unexplained_changes,
)
from vectors.transcript import replay

FILES = sorted(FOLDER.glob("*/*.json"))
each_file = pytest.mark.parametrize(
    "path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}"
)


@each_file
def test_file_matches_its_schema(path):
    data = json.loads(path.read_bytes())
    assert schema("vectors").mismatch(data) is None
    assert (str(data["spec"]), data["profile"]) == (path.parent.name, path.stem)


@each_file
def test_replay_gives_the_same_calls_and_findings(path):
    version = int(path.parent.name)
    for vector in stored_vectors(path.stem, version):
        replayed = replay(vector, version)
        # As text, since Python takes 1, 1.0 and true for the same.
        assert [*map(json.dumps, replayed["calls"])] == [*map(json.dumps, vector["calls"])]
        assert (vector["id"], unexplained_changes(vector, replayed, version)) == (vector["id"], {})


@pytest.mark.parametrize("profile", profile_names())
def test_every_step_call_and_rule_is_pinned(profile):
    spec = profile_spec(profile)
    pinned = pinned_features(spec, range(1, SPEC_VERSION + 1))
    assert required_features(spec) - pinned == set(), "run: nox -s vectors"


def test_a_correction_explains_only_the_changes_that_it_names():
    def changes(before, now):
        return unexplained_changes({"findings": before}, {"findings": now}, 1)

    rule = "recall.project-first"  # Its correction can only turn a failure into a pass.
    assert changes({rule: "failed"}, {rule: "passed"}) == {}
    assert changes({rule: "passed"}, {rule: "failed"}) == {rule: "failed"}
    assert changes({rule: "passed"}, {}) == {rule: "not-exercised"}
    assert changes({"recall.answers": "failed"}, {"recall.answers": "passed"}) != {}
