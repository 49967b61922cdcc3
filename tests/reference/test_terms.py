import pytest

from ctxspec_reference.support.terms import all_terms


@pytest.mark.parametrize("between", [chr(code) for code in range(128)], ids=ord)
def test_the_ascii_fast_path_gives_the_same_terms_as_the_general_path(between):
    text = f"Port{between}8443"
    assert [*all_terms(text), "é"] == all_terms(f"{text} é")
