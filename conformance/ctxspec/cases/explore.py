"""`--explore`: Hypothesis drives the same generators as a default run, to find more cases."""

import time
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from ctxspec.catalog.spec import profile_spec
from ctxspec.model.plan import Case, Plan, salt_for
from ctxspec.model.rng import Rng
from ctxspec.profiles.loading import load_profile

RNGS = st.randoms(use_true_random=False).map(Rng)


def plan_strategy(profile: str) -> st.SearchStrategy[Plan]:
    generate = load_profile(profile_spec(profile).name).generate
    return RNGS.map(lambda rng: generate(rng, False))


class _Stop(BaseException):
    """Not an `Exception`, which Hypothesis would take for a failure and run again."""


def explore(profile: str, seconds: float, run: Callable[[Case], bool]) -> None:
    """Pass cases to `run` until the time is up or it returns false. The kit shrinks them itself."""
    deadline = time.monotonic() + seconds
    count = 0

    @settings(
        max_examples=1000,  # a batch; Hypothesis remembers every example of one
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(plan_strategy(profile))
    def try_plan(plan: Plan) -> None:
        nonlocal count
        name = f"{profile}/explored/{count}"
        count += 1
        if not run(Case(name, plan, salt_for(name))) or time.monotonic() >= deadline:
            raise _Stop

    with TemporaryDirectory(prefix="ctxspec-") as home, suppress(_Stop):
        set_hypothesis_home_dir(home)  # or it leaves a folder in the user's project
        try:
            while True:
                try_plan()
        finally:
            set_hypothesis_home_dir(None)
