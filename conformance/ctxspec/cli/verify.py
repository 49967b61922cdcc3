"""`ctxspec verify`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from ctxspec.catalog.declared import KIT_HOST, DeclaredProfile
from ctxspec.catalog.handshake import handshake_entry, read_handshake
from ctxspec.certificates import InvalidCertificate, subjects
from ctxspec.certificates.archive import reading
from ctxspec.certificates.distributions import LoadedCode, describe_distributions, name_of
from ctxspec.certificates.judging import judge_live, judge_recorded
from ctxspec.certificates.opening import Certificate, open_certificate
from ctxspec.certificates.recording import Recording
from ctxspec.certificates.signing import key_id, public_key
from ctxspec.cli.shared import options
from ctxspec.cli.shared.options import INPUT
from ctxspec.cli.shared.progress import Progress
from ctxspec.cli.shared.verdicts import paint, paint_verdict
from ctxspec.engine.coverage import combined, coverage_of
from ctxspec.engine.results import Outcome, Verdict
from ctxspec.support.escaping import one_line
from ctxspec.support.values import Record, show
from ctxspec.transport.target import Target


@click.command("verify")
@click.argument("file", type=INPUT)
@click.option("--key", type=INPUT, metavar="FILE", help="Require this public key's signature.")
@options.artifacts
@click.option("--full", "needs_full", is_flag=True, help="Refuse a partial claim.")
@click.option("--adapter", metavar="ADAPTER", help="Also run the implementation again.")
@options.target
def command(
    file: Path, key: Path | None, artifacts: tuple[Path, ...], needs_full: bool, **arguments: Any
) -> None:
    """Check the certificate FILE, and judge its answers again.

    It works offline, and runs nothing from the file. Exits with 1 if it refuses the certificate.
    """
    live = options.take_target(arguments) if options.has_target(arguments) else None
    sys.exit(verify(file, key, artifacts, live, needs_full))


def verify(
    file: Path,
    key_file: Path | None,
    artifacts: Sequence[Path],
    live: Target | None,
    needs_full: bool,
) -> int:
    key = public_key(key_file) if key_file else None
    given = subjects.subjects_of(artifacts, subjects.ARTIFACT)
    try:
        with reading(file) as reader, Progress("checking the digests") as progress:
            certificate = open_certificate(file, reader, key)
            _check_artifacts(certificate, given)
            if needs_full:
                _require_full_claim(certificate)
            progress.expect(certificate.case_count * (2 if live else 1))
            findings = judge_recorded(certificate, progress)
            if live:
                findings.notes += _run_again(certificate, live, progress)
    except InvalidCertificate as refusal:
        click.echo(paint(one_line(f"REFUSED: {refusal}"), "fail"))
        return 1
    profiles = [*zip(certificate.declared_profiles, findings.outcomes, strict=True)]
    lines = [*_description(certificate), *_profiles(certificate, findings.outcomes)]
    for line in [*lines, *(f"Note: {note}" for note in findings.notes)]:
        click.echo(one_line(line))
    if key:
        click.echo(f"Signature: made with the key {key_id(key)}")
    elif certificate.is_signed:
        click.echo("Signature: present, and NOT checked. Give --key.")
    else:
        click.echo("Signature: none. Anybody could have made this file.")
    coverage = combined(coverage_of(declared, outcomes) for declared, outcomes in profiles)
    evidence = "The recorded answers pass" + (", and so does a new run" if live else "")
    line = f"{coverage.qualify('VERIFIED')}: {coverage}. {evidence}."
    click.echo(paint_verdict(line, Verdict.PASS, coverage.is_partial))
    if not live:
        by_recipe = any(declared.spec.takes_recipe for declared, _ in profiles)
        how = "--agent" if by_recipe else "--adapter or --command"
        click.echo(f"Only a new run, with {how}, shows that the product gave them.")
    return 0


def _require_full_claim(certificate: Certificate) -> None:
    for declared in certificate.declared_profiles:
        if declared.is_partial:
            conditions = ", ".join(declared.conditions)
            raise InvalidCertificate(f"partial claim: it is for {declared.label} {conditions}")


def _check_artifacts(certificate: Certificate, given: list[Record]) -> None:
    certified = subjects.digests_in(certificate.subjects, subjects.ARTIFACT)
    for artifact in given:
        if artifact["digest"]["sha256"] not in certified:
            raise InvalidCertificate(
                f"another artifact: the statement has no digest of {artifact['name']}"
            )


def _run_again(certificate: Certificate, target: Target, progress: Progress) -> list[str]:
    """Returns a note if other distributions answer now."""
    with target.connect() as connection:
        hello = connection.hello()
        found = subjects.adapter_subjects(target, hello)
        digests = [
            subjects.digests_in(side, subjects.ADAPTER) for side in (found, certificate.subjects)
        ]
        if digests[0] != digests[1]:
            names = ", ".join(subject["name"] for subject in found)
            raise InvalidCertificate(
                f"another adapter: the digests of {names} differ from the certificate's"
            )
        stated = certificate.predicate["implementation"]
        if (said := {key: hello[key] for key in stated}) != stated:
            raise InvalidCertificate(
                f"another implementation: it is {show(said)}, not {show(stated)}"
            )
        offered = [*map(_claim, read_handshake(hello))]
        for declared in certificate.declared_profiles:
            if _claim(declared) not in offered:
                raise InvalidCertificate(
                    f"another claim: it does not declare {show(handshake_entry(declared), 600)}"
                )
        loaded = LoadedCode(connection, hello)
        judge_live(certificate, Recording(connection, lambda line: None, loaded.collect), progress)
        loaded.collect()
    if "distributions" not in certificate.predicate:
        return []
    then, now = (
        {*map(name_of, side)}
        for side in (certificate.predicate["distributions"], loaded.distributions())
    )
    changes = {"no longer loads": then - now, "also loads": now - then}
    return [
        f"the new run {how} {', '.join(sorted(names))}" for how, names in changes.items() if names
    ]


def _claim(declared: DeclaredProfile) -> object:
    return handshake_entry(declared), declared.offers - {KIT_HOST}


def _description(certificate: Certificate) -> Iterator[str]:
    predicate, spec = certificate.predicate, certificate.spec
    implementation = predicate["implementation"]
    yield f"Implementation: {implementation['name']} {implementation['version']}".strip()
    for subject in certificate.subjects:
        role, digest = subject["annotations"]["role"], subject["digest"]["sha256"]
        yield f"  {role} {subject['name']}: sha256 {digest}"
    if "distributions" in predicate:
        is_seen = KIT_HOST in predicate["offers"]
        yield from describe_distributions(predicate["distributions"], is_seen)
    else:
        yield "Loaded to answer: not recorded"
    draft = " (a draft)" if spec.is_draft else ""
    yield f"Spec: version {spec.number}{draft}, run by ctxspec {predicate['kit']}"
    if predicate["seed"] is None:
        yield "Seed: none, so the vendor could know every case"
    elif unchecked := ", ".join(certificate.unchecked_seeds):
        yield (
            f"Seed: {predicate['seed']}. The generator of {unchecked} has changed, so only a kit "
            f"of spec version {spec.number} can check that the seeded cases came from this seed"
        )
    else:
        yield f"Seed: {predicate['seed']}"


def _profiles(certificate: Certificate, judged: list[dict[str, str]]) -> Iterator[str]:
    entries = certificate.predicate["profiles"]
    for declared, entry, outcomes in zip(
        certificate.declared_profiles, entries, judged, strict=True
    ):
        coverage = coverage_of(declared, outcomes)
        name = coverage.qualify(f"{declared.spec.name} on {declared.adapter}")
        yield f"Profile: {name}, {coverage}, in {entry['cases']} generated cases"
        yield from (f"  condition: {condition}" for condition in declared.conditions)
        for rule in declared.spec.rules.values():
            match outcomes[rule.id]:
                case Outcome.FAILED:
                    yield f"  warned: {rule.id}"
                case Outcome.ATTESTED:
                    yield f"  attested by the vendor, not tested: {rule.id}"
                case Outcome.NOT_APPLICABLE:
                    yield f"  not applicable: {rule.id}: {declared.why_not_applicable(rule)}"
                case Outcome.NOT_EXERCISED:
                    yield f"  not exercised: {rule.id}"
