"""`-n`."""

import os
from collections import Counter
from pathlib import Path

import pytest

from support import run, stable, write, write_fitter

LOGS_ITS_FITS = """
    def fit(self, messages, budget):
        with open("fits", "a") as log:
            print(hash((budget, len(str(messages)))), os.getpid(), file=log)
        assert not [name for name in os.environ if "XDIST" in name or "SAFEPATH" in name]
        return [m for m in messages[-9:] if m["role"] != "system" or len(messages) < 30]
"""


def logged():
    lines = [line.split() for line in Path("fits").read_text().splitlines()]
    Path("fits").unlink()
    return Counter(fit for fit, _ in lines), {process for _, process in lines}


def test_each_case_runs_once_and_the_report_is_that_of_a_serial_run():
    env = {key: value for key, value in os.environ.items() if "XDIST" not in key}
    write("execnet.py", "raise SystemExit('a file of the user replaced a module')")
    adapter = write_fitter(LOGS_ITS_FITS)
    serial = run(adapter, "--cases", 70, env=env)
    fits, processes = logged()
    spread = run(adapter, "--cases", 70, "-n", 3, env=env)
    spread_fits, spread_processes = logged()
    assert (spread.code, spread.out) == (1, serial.out)
    assert "window.answers" in spread.with_outcome("passed")
    assert stable(spread.report) == stable(serial.report)
    assert spread_fits == fits
    assert len(spread_processes) > len(processes) + 1


@pytest.mark.slow
def test_exits_end_the_profile_at_the_same_case():
    adapter = write_fitter("""
        def fit(self, messages, budget):
            return os._exit(1) if 30 < len(messages) < 35 else super().fit(messages, budget)
    """)
    serial, spread = run(adapter), run(adapter, "-n", 2)
    assert 0 < serial.report["cases"] < 500
    assert stable(spread.report) == stable(serial.report)


@pytest.mark.slow
def test_several_profiles_and_a_selection():
    arguments = ["--cases", 6, "-k", "promotion.turn-ends or freshness"]
    assert stable(run(*arguments, "-n", "auto").report) == stable(run(*arguments).report)


def test_an_adapter_that_loads_only_once():
    finished = run(write_fitter("os.mkdir('lock')"), "-n", 2)
    assert finished.code == 2
    assert "a worker of -n failed" in finished.err
    assert "FileExistsError" in finished.err
