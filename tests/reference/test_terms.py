import pytest

from ctxspec_reference.terms import all_terms


@pytest.mark.parametrize("between", [chr(code) for code in range(128)], ids=ord)
def test_an_ascii_text_has_the_terms_that_it_has_beside_other_scripts(between):
    text = f"Port{between}8443"
    assert [*all_terms(text), "é"] == all_terms(f"{text} é")
