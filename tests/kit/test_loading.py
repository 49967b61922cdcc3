"""Ways to name an adapter, and adapters that cannot be loaded."""

import os
from pathlib import Path

import pytest

from support import PLAIN_FITTER, run, write, write_fitter

FEW = ("--cases", 3)


def adapters_in(finished):
    assert finished.code in (0, 1), finished.err
    return [profile["adapter"] for profile in finished.report["profiles"]]


def test_a_file_can_import_from_its_folder_and_the_working_directory():
    write("here.py", "A = 1")
    write("my adapters/beside.py", "B = 2")
    write_fitter("import beside, here", "my adapters/json.py")
    assert adapters_in(run("my adapters/json.py", *FEW)) == ["Mine"]


@pytest.mark.parametrize("target", ["agent.context", "agent.context:Mine", "agent/context.py:Mine"])
def test_a_module_or_a_class(target):
    write("agent/__init__.py", "")
    write_fitter("name, version = 'my agent', '2.1'", "agent/context.py")
    finished = run(target, *FEW)
    assert adapters_in(finished) == ["Mine"]
    assert finished.report["implementation"] == {"name": "my agent", "version": "2.1"}


def test_a_registered_name():
    write_fitter("pass", "site/vendor.py")
    write("site/vendor-1.dist-info/METADATA", "Name: vendor\nVersion: 1")
    write("site/vendor-1.dist-info/entry_points.txt", "[ctxspec.adapters]\nacme = vendor:Mine")
    assert adapters_in(run("acme", *FEW, env=os.environ | {"PYTHONPATH": "site"})) == ["Mine"]


def test_every_class_defined_in_the_file_runs_but_not_helpers_or_imports():
    Path("plain.py").write_bytes(PLAIN_FITTER.read_bytes())
    write(
        "adapter.py",
        """
        import ctxspec
        from plain import PlainFitter

        class Unfinished(ctxspec.Window):
            pass

        class Lazy(Unfinished):
            def fit(self, messages, budget):
                return messages

        class Good(PlainFitter):
            pass
        """,
    )
    finished = run("adapter.py", *FEW)
    assert (finished.code, adapters_in(finished)) == (1, ["Lazy", "Good"])
    outcomes = {
        rule["adapter"]: rule["outcome"]
        for rule in finished.report["rules"]
        if rule["id"] == "window.fits-budget"
    }
    assert outcomes == {"Lazy": "failed", "Good": "passed"}


def test_a_file_with_a_byte_order_mark_and_crlf():
    text = PLAIN_FITTER.read_text().replace("\n", "\r\n")
    Path("adapter.py").write_bytes(text.encode("utf-8-sig"))
    assert run("adapter.py", *FEW).code == 0


def test_an_adapters_own_attribute_is_not_taken_for_a_setting():
    write_fitter("preserve = budget = RESERVE = _reserved = 2")
    assert run("adapter.py", *FEW).code == 0


def test_a_worker_process_can_import_the_file():
    write_fitter("""
        @staticmethod
        def work():
            return 1
        def close(self):
            with __import__("multiprocessing").get_context("spawn").Pool(1) as pool:
                assert pool.apply(self.work) == 1
    """)
    assert run("adapter.py", "-k", "polling").code == 0


def test_none_is_a_way_to_leave_a_setting_empty():
    write_fitter("never_sees = result_cap = None")
    assert run("adapter.py", *FEW).report["profiles"][0]["narrowed"] == {}


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("", "missing.py", "missing.py does not exist"),
        ("", "referense", "Did you mean reference?"),
        ("", "no.such.module", "there is no adapter 'no.such.module'"),
        ("", ".", "is not a .py file"),
        ("x = 1", "adapter.py", "defines no adapter"),
        ("x = 1", "adapter.py:Gone", "has no class Gone"),
        ("class Plain: pass", "adapter.py:Plain", "does not derive from"),
        ("def broken(:", "adapter.py", "SyntaxError"),
        ("import no_such_library", "adapter", "No module named 'no_such_library'"),
        ("\n\n1 / 0", "adapter.py", "ZeroDivisionError"),
        ("raise SystemExit('set API_KEY')", "adapter.py", "set API_KEY"),
        ("import os; print('bye'); os._exit(7)", "adapter.py", "exited with code 7\n| bye"),
        (
            "import ctxspec\nclass Half(ctxspec.Window): pass",
            "adapter.py",
            "Half lacks the method fit(self, messages, budget)",
        ),
    ],
)
def test_an_adapter_that_cannot_be_loaded(source, target, message):
    write("adapter.py", source)
    finished = run(target)
    assert (finished.code, finished.report) == (2, None)
    assert message in finished.err


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("def fit(self, history, limit): pass", "Mine.fit must take (self, messages, budget)"),
        ("def measure(self): pass", "Mine.measure must take (self, messages)"),
        ("def __init__(self): pass", "Mine.__init__ must take (self, directory)"),
        ("fit = 3", "Mine.fit is not a method"),
        ("budget_is = 'soft'", 'invalid setting budget_is = "soft"'),
        ("reserve = -1", "invalid setting reserve = -1"),
        ("reserve = True", "invalid setting reserve = true"),
        ("reserve = None", "invalid setting reserve = null"),
        ("reserve = float('nan')", "invalid setting reserve = nan"),
        ("reserve = property(lambda self: 1)", "invalid setting reserve"),
        ("result_cap = '10'", "invalid setting result_cap"),
        ("never_sees = 'tools'", "is not of type 'array'"),
        ("never_sees = ['tool']", "'tool' is not one of"),
        ("never_see = ['tools']", "Did you mean never_sees?"),
        ("refusals = (Exception,)", "Exception would make every crash a refusal"),
        ("refusals = KeyError", "must be a tuple of exception classes"),
        ("refusals = ('KeyError',)", "is not an exception class"),
    ],
)
def test_a_wrong_method_or_setting(body, message):
    write_fitter(body)
    finished = run("adapter.py")
    assert (finished.code, finished.report) == (2, None)
    assert message in finished.err


@pytest.mark.parametrize(("name", "package"), [("langchain", "langchain_core"), ("tokenpak",) * 2])
def test_a_missing_extra_gets_the_install_command(name, package):
    write(f"site/{package}.py", f"raise ModuleNotFoundError(name={package!r})")
    finished = run(name, env=os.environ | {"PYTHONPATH": "site"})
    assert finished.code == 2
    assert f"pip install 'ctxspec[{name}]'" in finished.err
