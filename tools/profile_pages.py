"""Writes docs/profiles/, docs/registries.md and docs/providers.md from spec/ and schemas/."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ctxspec.cases.scenarios import standard_scenarios
from ctxspec.catalog.provider_rules import ModelRange, ProviderRule, providers
from ctxspec.catalog.registries import registry, registry_names
from ctxspec.catalog.spec import ProfileSpec, profile_names, profile_spec
from ctxspec.reporting.spec import (
    conditions,
    core_rules,
    example_weight,
    exemptions,
    provider_notes,
)
from ctxspec.reporting.wire_types import wire_types
from ctxspec.support.values import Record, show

DOCS = Path(__file__).resolve().parent.parent / "docs"
NOTICE = "<!-- Written by `nox -s docs` from spec/ and schemas/. Edit those. -->"
PROVIDERS_HEAD = """\
# The providers' rules

What providers require of the conversation in a request. [`window`](profiles/window.md),
[`conversation`](profiles/conversation.md), [`agent`](profiles/agent.md) and [`lint`](lint.md) all
judge by this catalogue. It is [data](../spec/providers) with
[a schema](../schemas/provider-rules.json), and each rule there has an accepted and a rejected
example. No provider was called: each rule rests on its source.

| The request | Gets |
| --- | --- |
| Any | The rules that hold on any server with its format. |
| Has a known host, or else names a known model | Also that provider's own rules, and no other's. |
| Names no model | Also the rules of the provider whose format it has. |
| Names an unknown model, or one such as `openai/gpt-5` that a gateway serves | Those as warnings. |

A rule for some models holds for a range of versions, so a model that is newer than those we know
gets the newest rules. If the name shows no version, the rule only warns. So does a rule that the
provider's docs, its SDK and its quoted errors do not confirm. Models are named by regular
expressions.
"""


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    for row in [heads, ["---"] * len(heads), *rows]:
        yield f"| {' | '.join(row)} |"
    yield ""


def argument(name: str, definition: Record) -> str:
    choices = ", ".join(f"`{value}`" for value in definition.get("enum", ()))
    about = [definition.get("description", ""), f"One of {choices}." if choices else ""]
    return f"`{name}`: {' '.join(about)}".strip().removesuffix(":")


def codes(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def partial_claims(spec: ProfileSpec) -> Iterator[str]:
    core = f"The core, which no claim can leave out: {codes(r.name for r in core_rules(spec))}."
    yield from ["## Partial claims", "", core, ""]
    if not spec.may_lack:
        return
    if spec.takes_recipe:
        yield from ["An agent [may lack these](../recipes.md#partial-claims).", ""]
    else:
        yield from ["An adapter may [list these in `lacks`](../adapters.md#partial-claims).", ""]
    rows = (
        [
            f"`{name}`",
            feature.meaning + (f" It needs {codes(feature.requires)}." if feature.requires else ""),
            codes(rule.name for rule in spec.rules.values() if rule.missing(frozenset([name]))),
        ]
        for name, feature in spec.may_lack.items()
    )
    yield from table(["Name", "Meaning", "Rules that are then not applicable"], rows)


def calls(spec: ProfileSpec) -> Iterator[str]:
    yield from ["## Calls", ""]
    yield from table(
        ["Call", "Meaning", "Answer"],
        (
            [
                f"`{op}({', '.join(call.parameters)})`" + (", optional" if call.optional else ""),
                call.args.definition["description"],
                call.answer.definition["description"],
            ]
            for op, call in spec.calls.items()
        ),
    )
    yield from ["As params and results of [the protocol](../protocol.md):", ""]
    yield from ["```ts", *wire_types(spec), "```", ""]


def profile_page(spec: ProfileSpec) -> Iterator[str]:
    yield from [f"# {spec.name}: {spec.title[0].lower()}{spec.title[1:]}", "", spec.about, ""]
    cases = f"A default run has {spec.cases} generated cases"
    if spec.takes_recipe:
        yield from [f"{cases}, and a certificate {spec.certificate_cases}.", ""]
    else:
        yield from [f"The base class is `ctxspec.{spec.name.capitalize()}`. {cases}.", ""]
        yield from calls(spec)
    if spec.settings:
        yield from ["## Settings", ""]
        rows = (
            [f"`{key}`", f"`{show(setting.default)}`", setting.meaning]
            for key, setting in spec.settings.items()
        )
        yield from table(["Setting", "Default", "Meaning"], rows)
    yield from partial_claims(spec)
    yield from ["## Rules", ""]
    for rule in spec.rules.values():
        yield from [
            f"### {rule.id}",
            "",
            f"**{rule.level}.** {rule.statement} {rule.detail}".strip(),
        ]
        yield from ["", f"- Why: {rule.why}", f"- Fix: {rule.mend}"]
        if provider_notes(rule):
            yield "- [The providers' rules](../providers.md) say what each of them requires."
        if cases := exemptions(rule):
            yield f"- Not applicable if {', or if '.join(cases)}."
        if cases := conditions(rule.only_warns):
            yield f"- Only a SHOULD if {', or if '.join(cases)}."
        if rule.depends_on:
            yield f"- Not judged in a case after a failure of {codes(rule.depends_on)}."
        if rule.needs:
            outcome = "Attested" if rule.attested else "Not applicable"
            yield (
                f"- {outcome} unless the handshake offers `{rule.needs}`. Attested if a host other "
                "than the kit's own offers that."
            )
        elif rule.attested:
            yield f"- Attested, not checked: {rule.attested}"
        scenarios = [
            scenario.id
            for scenario in standard_scenarios(spec.name)
            if rule.id in scenario.case.rules
        ]
        yield f"- Scenarios: {', '.join(f'`{scenario}`' for scenario in scenarios) or 'none'}"
        yield from [f"- Origin: {rule.origin}. Since spec version {rule.since}."]
        yield ""
    steps, lead = spec.steps, "Besides the calls, a scenario can use these."
    if spec.takes_recipe:
        steps, lead = {op: call.args for op, call in spec.calls.items()}, "Cases are made of these."
    yield from ["## Steps for scenarios", "", lead, ""]
    yield from table(
        ["Step", "Meaning", "Arguments"],
        (
            [
                f"`{op}`",
                step.definition["description"],
                "<br>".join(
                    argument(*field) for field in step.definition.get("properties", {}).items()
                ),
            ]
            for op, step in steps.items()
        ),
    )


def registries_page() -> Iterator[str]:
    yield from ["# Registries", "", "Each is a closed vocabulary. Codes can only be added.", ""]
    for found in map(registry, registry_names()):
        yield from [f"## {found.name}", "", f"{found.title}.", ""]
        heads = ["Code", "Meaning", "Category", "Example weight"]
        rows = [
            [
                f"`{entry.code}`",
                entry.meaning,
                entry.category or "",
                example_weight(entry),
            ]
            for entry in found.entries
        ]
        used = [column for column in range(len(heads)) if any(row[column] for row in rows)]
        yield from table(
            [heads[column] for column in used], ([row[column] for column in used] for row in rows)
        )


def model_range(models: ModelRange) -> str:
    parts = [
        f"named `{models.named}`" if models.named else "",
        f"from version {models.since}" if models.since else "",
        f"before version {models.before}" if models.before else "",
        f"not named `{models.not_named}`" if models.not_named else "",
    ]
    return ", ".join(filter(None, parts))


def provider_row(rule: ProviderRule) -> list[str]:
    where = [codes(rule.dialects), "any server" if rule.on_any_server else ""]
    where.append(" or ".join(map(model_range, rule.models)))
    if rule.only_at:
        where.append(f"only at {codes(rule.only_at)}")
    if rule.accepted_by:
        titles = (providers()[name].title for name in rule.accepted_by)
        where.append(f"only a warning for the models of {' and '.join(titles)}")
    cells = [
        f"`{rule.id}`",
        rule.requires + ("" if rule.is_confirmed else " **Not confirmed.**"),
        "; ".join(filter(None, where)),
        f"`{rule.counts_as}`",
        f"{rule.source}, {rule.read}",
    ]
    return [cell.replace("|", "\\|") for cell in cells]


def providers_page() -> Iterator[str]:
    yield PROVIDERS_HEAD
    for provider in sorted(providers().values(), key=lambda each: not each.own_dialects):
        hosts = f" Hosts: {codes(provider.hosts)}." if provider.hosts else ""
        about = f"{provider.about} Models: `{provider.models}`.{hosts}"
        yield from [f"## {provider.title}", "", about.strip(), ""]
        if provider.rules:
            heads = ["Rule", "Requires", "Holds for", "Counts as", "Source, and when it was read"]
            yield from table(heads, map(provider_row, provider.rules))


def pages() -> dict[Path, str]:
    lines = {
        DOCS / "profiles" / f"{name}.md": profile_page(profile_spec(name))
        for name in profile_names()
    }
    lines[DOCS / "registries.md"] = registries_page()
    lines[DOCS / "providers.md"] = providers_page()
    return {path: "\n".join([NOTICE, *page]) for path, page in lines.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
