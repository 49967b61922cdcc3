"""Runs the profiles in `sys.argv` on the reference, and prints the first finding, if any."""

import resource
import sys

from ctxspec.cases.case_set import cases_for
from ctxspec.catalog.handshake import select_profiles
from ctxspec.engine.profile_run import ProfileRun
from ctxspec.engine.results import Verdict
from ctxspec.support.errors import UsageError
from ctxspec.transport.child import Child

MAX_MEMORY = 4 << 30


class FailureFound(Exception):
    """Ends the run at the first failure. Its argument is the rule's id."""


def first_finding(profiles: list[str]) -> str:
    def stop_at_a_failure(status: str) -> None:
        if failed := list(run.tally.simplest):
            raise FailureFound(failed[0])

    try:
        with Child("reference") as connection:
            declared_profiles = {
                declared.spec.name: declared
                for declared in select_profiles(connection.hello(), profiles, "")
            }
            for profile in profiles:
                declared = declared_profiles[profile]
                cases = cases_for(declared.spec)
                run = ProfileRun(
                    connection, declared, cases, shrinks=False, progress=stop_at_a_failure
                )
                for result in map(run.rule_result, run.spec.rules.values()):
                    if result.failure or result.verdict is not Verdict.PASS:
                        return result.id
    except FailureFound as found:
        return str(found)
    except UsageError:
        return "import"
    return ""


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    print(first_finding(sys.argv[1:]))
