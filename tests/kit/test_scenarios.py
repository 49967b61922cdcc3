"""Users' own scenarios, and the YAML that they are written in."""

from pathlib import Path

import pytest

from ctxspec import UsageError, registry
from ctxspec.cases.expectations import matches
from ctxspec.cases.scenarios import user_scenarios
from ctxspec.support.yaml_file import read_yaml
from mutants import window
from support import PLAIN_FITTER, ROOT, ctxspec, run, target_of, write, write_fitter

SCENARIO = """\
- id: mine
  rules: [freshness.new-reading]
  when:
    text: usage is reported
    steps:
      - connect: {client: a}
      - report: {used: 5, size: 10, conversation: 0}
  then:
    text: it shows
    steps:
      - view: {client: a}
        expect: {reading: {used: 5}}
"""


def load(text, encoding="utf-8"):
    Path("mine.yaml").write_bytes(text.encode(encoding))
    return user_scenarios([Path("mine.yaml")])


def window_scenario(*steps):
    lines = "".join(f"\n      - {step}" for step in steps)
    head = "- id: w\n  rules: [window.answers]\n  then: {text: t}\n"
    return f"{head}  when:\n    text: t\n    steps:{lines}"


def outcomes(finished):
    return {scenario["id"]: scenario["outcome"] for scenario in finished.report["scenarios"]}


def test_a_failed_expectation_fails_the_named_rule_and_can_be_replayed():
    write("own/good.yaml", SCENARIO)
    write("own/deeper/bad.yml", SCENARIO.replace("mine", "bad").replace("{used: 5}}", "null}"))
    finished = run("--profile", "freshness", "--cases", 0, "--scenarios", "own")
    assert (finished.code, finished.with_outcome("failed")) == (1, {"freshness.new-reading"})
    assert (outcomes(finished)["mine"], outcomes(finished)["bad"]) == ("passed", "failed")
    assert "THEN  it shows" in finished.out
    again = ctxspec("replay", ".ctxspec/freshness.new-reading.json", "reference")
    assert again.code == 1
    assert 'expected {"reading": null}' in again.out


def test_the_example_scenarios_hold_for_the_reference():
    folder = ROOT / "examples" / "scenarios"
    finished = run("--scenarios", folder, "-k", "example")
    assert outcomes(finished) == {scenario.id: "passed" for scenario in user_scenarios([folder])}


def test_a_copy_of_a_standard_scenario_runs_beside_it():
    write("own/mine.yaml", SCENARIO.replace("mine", "freshness.second-tab"))
    finished = run("--scenarios", "own", "-k", "second-tab")
    assert list(outcomes(finished)) == ["freshness.second-tab", "freshness.second-tab.own"]


def test_scenarios_for_a_profile_that_did_not_run_are_mentioned():
    write("own/mine.yaml", SCENARIO)
    assert "for freshness did not run" in run(PLAIN_FITTER, "--cases", 0, "--scenarios", "own").out


@pytest.mark.slow
def test_the_checks_also_judge_a_history_that_the_user_wrote():
    call = "{id: c, type: function, function: {name: ls, arguments: '{}'}}"
    history = (
        f"[{{role: user, content: ok}}, {{role: assistant, content: null, tool_calls: [{call}]}},"
        " {role: tool, tool_call_id: c, content: ok}, {role: user, content: ok}]"
    )
    steps = [f"fit: {{messages: {history}, budget: {budget}}}" for budget in (0, 2, 99)]
    write("own/mine.yaml", window_scenario(*steps).replace("answers", "tool-pairs"))
    assert run(PLAIN_FITTER, "--cases", 0, "--scenarios", "own").with_outcome("failed") == set()
    write_fitter("def fit(self, messages, budget): return messages[-2:]")
    assert outcomes(run("adapter.py", "--cases", 0, "--scenarios", "own"))["w"] == "failed"
    write_fitter("never_sees = ['tools']")
    assert outcomes(run("adapter.py", "--cases", 0, "--scenarios", "own"))["w"] == "not-applicable"


def test_a_crash_fails_the_scenario_and_not_the_rule_that_it_names():
    finished = run(target_of(window.CrashesOnNullContent), "--cases", 0)
    assert outcomes(finished)["window.cut-inside-a-tool-exchange"] == "failed"
    assert finished.with_outcome("failed") == {"window.answers"}


def test_an_answer_as_an_argument():
    again = "- report: {used: {$answer: seen.reading.size}, size: 10, conversation: 0}"
    steps = f"- view: {{client: a}}\n        as: seen\n      {again}\n      - view: {{client: a}}"
    text = SCENARIO.replace("- view: {client: a}", steps).replace("{used: 5}}", "{used: 10}}")
    write("own/a.yaml", text)
    write("own/b.yaml", text.replace("mine", "lacking").replace("reading.size", "reading.nope"))
    finished = run("--scenarios", "own", "-k", "mine or lacking")
    assert outcomes(finished) == {"mine": "passed", "lacking": "failed"}
    assert "has no seen.reading.nope" in finished.out


def test_an_answer_that_cannot_serve_as_an_argument_fails_the_scenario():
    refit = "fit: {messages: {$answer: first}, budget: 99}"
    write("own/mine.yaml", window_scenario("system", "user", "{fit: {}, as: first}", refit))
    assert outcomes(run(PLAIN_FITTER, "--cases", 0, "--scenarios", "own"))["w"] == "passed"
    write_fitter("def fit(self, messages, budget): return messages[:1]")
    assert outcomes(run("adapter.py", "--cases", 0, "--scenarios", "own"))["w"] == "failed"


@pytest.mark.parametrize(
    ("expected", "actual", "verdict"),
    [
        ({"a": 1}, {"a": 1.0, "b": 2}, True),
        ({"a": None}, {}, False),
        ({"a": 1}, {"a": True}, False),
        ({}, None, False),
        (None, 0, False),
        ([{"a": 1}], [{"a": 1, "b": 2}], True),
        ([1], [1, 2], False),
        ({"$not": []}, ["x"], True),
        ({"$not": []}, [], False),
        ({"$mentions": "a b"}, [{"text": "so a\nb c"}], True),
        ({"$mentions": "text"}, [{"text": "a"}], False),
    ],
)
def test_what_expect_matches(expected, actual, verdict):
    assert matches(expected, actual) is verdict


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SCENARIO.replace("\n", "\r\n"), "utf-8-sig"),
        (SCENARIO, "utf-16"),
        (f"# mine\n---\n{SCENARIO}---\n".replace("\n", "  \n\n"), "utf-8"),
    ],
)
def test_a_file_as_people_save_it(text, encoding):
    assert load(text, encoding) == load(SCENARIO)


def test_yaml_is_read_as_json_would_be():
    text = "a: [1e-9, 010, no, on, 2026-01-31, 1:30, '1', ~, true, !!str 5]\nb: &b {x: 1, y: 2}"
    value = read_yaml(write("a.yaml", text + "\nc: {<<: *b, y: 3}")).value
    assert value["a"] == [1e-9, 10, "no", "on", "2026-01-31", "1:30", "1", None, True, "5"]
    assert value["c"] == {"x": 1, "y": 3}


@pytest.mark.parametrize(
    ("text", "last_item"),
    [
        ("[&a 1, &a 2, *a]", 2),
        ("[&a {x: 1}, &b {<<: *a, x: 2}, {<<: [*a, *b]}]", {"x": 1}),
        ("[{1: a, null: b, true: c}]", {"1": "a", "null": "b", "true": "c"}),
        ("[[0x1f, 1_000, .inf, .nan, =, <<]]", ["0x1f", "1_000", ".inf", ".nan", "=", "<<"]),
    ],
)
def test_yaml_that_pyyaml_alone_would_read_differently(text, last_item):
    assert read_yaml(write("a.yaml", text)).value[-1] == last_item


def changed(old, new):
    assert old in SCENARIO
    return SCENARIO.replace(old, new, 1)


ALIAS_BOMB = "a0: &a0 [xxxxxxxxxx]\n" + "".join(
    f"a{level + 1}: &a{level + 1} [{', '.join([f'*a{level}'] * 9)}]\n" for level in range(30)
)
ALIAS_TOWER = "- &a0 []\n" + "".join(f"- &a{level + 1} [*a{level}]\n" for level in range(200))
MANY_MERGES = f"- &a {{x: {'x' * (1 << 20)}}}\n" + "- {<<: *a}\n" * 100


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("", "1:1", "empty"),
        ("id: mine", "1:1", "is a list"),
        (changed("  when:", "\twhen:"), "3:1", "The line is '\\twhen:'"),
        (changed("id: ", "id:\xa0"), "2:8", "Line 1 has a no-break space after a colon"),
        (changed("{client: a}", "{client: a"), "7:15", "from line 6"),
        (changed("  then:", "  when:"), "8:3", "'when' is repeated"),
        (changed("  when:", "  gven: {text: t}\n  when:"), "3:9", "Did you mean given?"),
        (changed("new-reading", "new-readings"), "2:11", "Did you mean freshness.new-reading?"),
        (changed("reading]", "reading, window.answers]"), "2:34", "to the same profile"),
        (changed("connect", "conect"), "6:17", "Did you mean connect?"),
        (changed("expect", "expects"), "12:18", "Did you mean expect?"),
        (changed("used: 5", "used: lots"), "7:24", "is not of type 'integer'"),
        (changed("used: 5", "used: 50"), "7:9", "0 < used <= size"),
        (changed("used: 5", "used: 1e999"), "7:24", "too large"),
        (changed("conversation: 0", "conversation: 1"), "7:9", "0 to 0"),
        (changed("connect: {client: a}", "touch"), "11:9", "must connect first"),
        (changed("connect: {client: a}", "connect: a"), "6:18", "mapping of arguments"),
        (changed("{used: 5}}", "{$answer: gone}}"), "12:37", "no earlier step is named 'gone'"),
        (changed("{used: 5}}", "{$nto: 1}}"), "12:34", "Did you mean $not?"),
        (changed("id: mine", "id: ../mine"), "1:7", "does not match"),
        (SCENARIO * 2, "13:7", "another scenario has the id mine"),
        (f"{SCENARIO}---\n{SCENARIO}", "14:1", "second document"),
        (changed("mine", "!!python/name:os.getcwd"), "1:7", "is not supported"),
        (window_scenario("assistant"), "7:9", "needs a user message"),
        (window_scenario("user", "system"), "8:9", "come first"),
        (window_scenario("user", "assistant", "fit"), "9:9", "must end in a user message"),
        (window_scenario("{user: {}, expect: 1}"), "7:9", "has no answer"),
        (window_scenario("user", "tools: {words: 99999, times: 999}"), "8:9", "limit of 2,000,000"),
        (window_scenario("fit: {budget: 1, messages: [{role: user}]}"), "7:9", "empty user"),
        ("&a [*a]", "1:5", "no finished anchor"),
        ("- " * 1_000_000, "1:201", "limit of 100 levels"),
        (ALIAS_TOWER, "100:9", "limit of 100 levels"),
        (MANY_MERGES, "16:8", "limit of 16 MiB"),
        (ALIAS_BOMB, "8:15", "limit of 16 MiB"),
    ],
    ids=lambda value: value[:24].replace("\n", " "),
)
def test_an_error_in_a_file_has_its_line_and_column(text, place, message):
    with pytest.raises(UsageError) as raised:
        load(text)
    assert str(raised.value).startswith(f"mine.yaml:{place}: ")
    assert message in str(raised.value)


def test_a_file_in_another_encoding_or_past_the_limit():
    with pytest.raises(UsageError, match=r"mine.yaml:4: .* Save the file as UTF-8"):
        load(changed("usage", "usagé"), "latin-1")
    with pytest.raises(UsageError, match="limit of 16 MiB"):
        load("#" * (17 << 20))
    with pytest.raises(UsageError, match="limit of 100 levels"):
        load("[" * 1_000_000)


def test_an_error_quotes_the_line_of_a_utf_16_file():
    with pytest.raises(UsageError, match="The line is '  when:'"):
        load(changed("  then:", "  when:"), "utf-16")


def test_the_command_line_names_a_faulty_file():
    write("own/mine.yaml", changed("connect", "conect"))
    finished = run("--scenarios", "own")
    assert finished.code == 2
    assert "ctxspec: own/mine.yaml:6:17: " in finished.err


def test_an_overlay_adds_private_codes():
    overlaid = registry("reason-codes", ROOT / "examples" / "overlay.yaml")
    assert overlaid.private == ("customer_escalation",)
    assert overlaid.codes == (*registry("reason-codes").codes, "customer_escalation")
    assert len(registry("reason-codes").codes) == 28


@pytest.mark.parametrize(
    ("name", "entry", "message"),
    [
        ("reason-codes", "{code: mandatory, meaning: m}", "2:18: the code mandatory exists"),
        ("reason-codes", "{code: x, meaning: m, category: tsk}", "Did you mean task?"),
        ("reason-codes", "{code: x}", "'meaning' is a required property"),
        ("meter-states", "{code: x, meaning: m}", "1:11: this overlay is not for"),
    ],
)
def test_a_faulty_overlay(name, entry, message):
    write("overlay.yaml", f"registry: {name}\nentries: [{entry}]")
    with pytest.raises(UsageError, match=r"overlay\.yaml:") as raised:
        registry("reason-codes", "overlay.yaml")
    assert message in str(raised.value)
