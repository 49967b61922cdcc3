"""However an adapter spoils one call, the kit judges the case and draws what it found."""

from random import Random

import pytest

from ctxspec.adapters import reference
from ctxspec.cases.generated import generated_cases
from ctxspec.cases.scenarios import standard_scenarios
from ctxspec.catalog.spec import adapter_profile_names
from ctxspec.certificates.recording import Recording
from ctxspec.engine.tally import run_and_judge
from ctxspec.model.trace import Event
from ctxspec.profiles.loading import load_profile
from support import connected, one_in

SPOILS = [{"refused": "no"}, {"crashed": "raised"}, {"result": None}, {"result": []}]


class Spoiling(Recording):
    """Spoils the `nth` call of one method."""

    def __init__(self, live, method=None, nth=0, spoil=None):
        super().__init__(live, write=lambda line: None)
        self.methods, self.target, self.spoil = [], (method, nth), spoil

    def request(self, method, params):
        event = super().request(method, params)
        is_target = (method, self.methods.count(method)) == self.target
        self.methods.append(method)
        return Event(method, params, **self.spoil) if is_target else event


@pytest.mark.parametrize("profile", one_in(5, zip(adapter_profile_names())))
def test_a_spoiled_call(profile):
    random, tried = Random(0), set()
    with connected(getattr(reference, f"Reference{profile.capitalize()}")) as (live, declared):
        required = {op for op, call in declared.spec.calls.items() if not call.optional}
        cases = [scenario.case for scenario in standard_scenarios(profile)]
        for case in [*cases, *generated_cases(declared.spec, declared.spec.cases, seed=0)]:
            if tried >= required:
                break
            run_and_judge(plain := Spoiling(live), declared, case)
            for method in sorted(set(plain.methods) - tried):
                tried.add(method)
                for spoil in SPOILS:
                    nth = random.randrange(plain.methods.count(method))
                    judged = run_and_judge(Spoiling(live, method, nth, spoil), declared, case)
                    assert "crashed" not in spoil or f"{profile}.answers" in judged.broken
                    for failure in judged.failures.values():
                        assert load_profile(profile).draw(failure.trace, failure.violation)
    assert tried >= required
