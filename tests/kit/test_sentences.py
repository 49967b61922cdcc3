"""The English sentences of `promotion`, which an implementer can know only from the manual."""

import re

import pytest

from ctxspec.catalog.spec import find_rule
from ctxspec.profiles.promotion import sentences


@pytest.mark.parametrize(
    ("rule", "texts"),
    [
        ("time-not-promoted", sentences.TIMES),
        ("preference-promoted", sentences.PREFERENCES),
        ("request-promoted", sentences.REQUESTS),
        ("remark-not-promoted", sentences.REMARKS),
        ("unclear-is-asked", sentences.UNCLEAR),
    ],
)
def test_a_rule_lists_the_sentences_that_it_judges(rule, texts):
    listed = find_rule(f"promotion.{rule}").detail.partition("sends ")[2]
    assert {*re.findall('"(.+?)"', listed)} == {*texts}
