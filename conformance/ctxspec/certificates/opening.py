"""A certificate's statement, signature and digests: all that can be checked without a replay."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from ctxspec.cases import versions
from ctxspec.cases.generated import generated_cases
from ctxspec.catalog.declared import DeclaredProfile
from ctxspec.certificates import InvalidCertificate, statement
from ctxspec.certificates.archive import Reader
from ctxspec.certificates.signing import payload_of
from ctxspec.support.errors import UsageError
from ctxspec.support.stored import refuse_newer
from ctxspec.support.validation import schema
from ctxspec.support.values import Json, Record, show


@dataclass(frozen=True)
class Certificate:
    reader: Reader
    subjects: list[Record]
    predicate: Record
    is_signed: bool
    spec: versions.Version
    declared_profiles: list[DeclaredProfile]
    """Each has only the rules of the certificate's spec version."""
    unchecked_seeds: tuple[str, ...] = ()
    """The profiles whose generator has changed, so that the seed no longer gives their cases."""

    @property
    def case_count(self) -> int:
        entries = (self.spec.profiles[declared.spec.name] for declared in self.declared_profiles)
        return sum(versions.case_count(entry, self.predicate["seed"]) for entry in entries)

    def member(self, index: int, part: str) -> str:
        return statement.member_name(index, self.declared_profiles[index].spec.name, part)

    def lines(self, index: int, part: str) -> Iterator[bytes]:
        return self.reader.lines(self.member(index, part))


def open_certificate(path: Path, reader: Reader, key: Ed25519PublicKey | None) -> Certificate:
    is_signed = statement.ENVELOPE in reader.names
    if is_signed:
        envelope = _checked(_parsed(reader.read(statement.ENVELOPE)), "envelope")
        payload = payload_of(envelope, key)
    elif statement.STATEMENT not in reader.names:
        raise InvalidCertificate(f"no statement: the archive has no {statement.STATEMENT}")
    elif key:
        raise InvalidCertificate(
            "no signature: --key asks for one, and the certificate is not signed"
        )
    else:
        payload = reader.read(statement.STATEMENT)
    document = _parsed(payload)
    refuse_newer(path, isinstance(document, dict) and document.get("predicate"), statement.FORMAT)
    predicate = _checked(document, "statement")["predicate"]
    spec = _spec_of(predicate)
    try:
        declared_profiles = statement.declared_in(predicate)
    except UsageError as error:
        raise InvalidCertificate(f"edited statement: {error}") from None
    declared_profiles = [
        replace(declared, spec=spec.select_rules(declared.spec)) for declared in declared_profiles
    ]
    certificate = Certificate(
        reader, document["subject"], predicate, is_signed, spec, declared_profiles
    )
    return replace(certificate, unchecked_seeds=tuple(_check_members(certificate)))


def _parsed(text: bytes) -> Json:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidCertificate(f"damaged statement: it is not JSON: {error}") from None


def _checked(document: Json, part: str) -> Record:
    if mismatch := schema("certificate", part).mismatch(document):
        raise InvalidCertificate(f"damaged {part}: {mismatch}")
    record: Record = document
    return record


def _spec_of(predicate: Record) -> versions.Version:
    if predicate["verdict"] not in (statement.PASS, statement.PARTIAL_PASS):
        raise InvalidCertificate(f"edited verdict: it is {show(predicate['verdict'])}, not a pass")
    spec = versions.load_version(int(predicate["spec"]["version"]))
    if predicate["spec"]["digest"] != spec.digest:
        raise InvalidCertificate(
            f"another spec: the certificate's digest is not that of spec version {spec.number}. "
            "If it was made while that version was a draft, certify again"
        )
    for entry in predicate["profiles"]:
        if entry["profile"] not in spec.profiles:
            raise InvalidCertificate(
                f"edited statement: that spec has no profile {show(entry['profile'])}"
            )
    return spec


def _check_members(certificate: Certificate) -> Iterator[str]:
    """Yields the profiles whose seeded cases this kit cannot make again."""
    reader, listed = certificate.reader, certificate.predicate["members"]
    expected = {statement.ENVELOPE if certificate.is_signed else statement.STATEMENT}
    for index, declared in enumerate(certificate.declared_profiles):
        for part in (statement.PLANS, statement.SEEDED_PLANS, statement.ANSWERS):
            expected.add(name := certificate.member(index, part))
            what = "answers" if part == statement.ANSWERS else "cases"
            if name not in reader.names:
                raise InvalidCertificate(f"missing {what}: the archive has no {name}")
            digest = reader.digest(name)
            if what == "cases" and digest != _plans_digest(certificate, declared, part):
                if part == statement.PLANS or _can_regenerate(certificate, index):
                    raise InvalidCertificate(
                        f"swapped cases: {name} is not what the spec and the seed give"
                    )
                yield declared.spec.name
            if digest != listed.get(name):
                raise InvalidCertificate(
                    f"edited {what}: {name} does not have the statement's digest"
                )
    for name in sorted({*reader.names, *listed} - expected):
        if not name.endswith("/"):  # a ZIP tool may add entries for folders
            raise InvalidCertificate(
                f"stray member: {show(name)} belongs to no profile of the statement"
            )


def _plans_digest(certificate: Certificate, declared: DeclaredProfile, part: str) -> str:
    entry, seed = certificate.spec.profiles[declared.spec.name], certificate.predicate["seed"]
    if part == statement.PLANS:
        return str(entry["plans"])
    return versions.digest_of(versions.seeded_cases(declared.spec, entry, seed))


def _can_regenerate(certificate: Certificate, index: int) -> bool:
    """Whether today's generator is the certificate's: it then gives the same standard cases."""
    if certificate.predicate["seed"] is None:
        return True
    spec = certificate.declared_profiles[index].spec
    entry = certificate.spec.profiles[spec.name]
    recorded = islice(certificate.lines(index, statement.PLANS), entry["scenarios"], None)
    today = generated_cases(spec, entry["cases"], seed=0)
    return all(case.to_line() == line for case, line in zip(today, recorded, strict=True))
