"""`ctxspec certify`."""

import sys
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from ctxspec.cases import versions
from ctxspec.catalog.handshake import select_profiles
from ctxspec.catalog.spec import SPEC_VERSION, profile_spec
from ctxspec.certificates import subjects
from ctxspec.certificates.archive import Writer
from ctxspec.certificates.distributions import LoadedCode
from ctxspec.certificates.issuing import Issuer
from ctxspec.certificates.signing import private_key
from ctxspec.cli.shared import options
from ctxspec.cli.shared.options import INPUT, OUTPUT
from ctxspec.cli.shared.outputs import Outputs, show_run, warn_about_noisy_adapter
from ctxspec.cli.shared.progress import Progress
from ctxspec.cli.shared.verdicts import EXIT_CODES
from ctxspec.engine.finished_run import FinishedRun
from ctxspec.engine.results import Verdict, verdict_of
from ctxspec.suite.requirements import requirements
from ctxspec.suite.session import Session
from ctxspec.support.errors import UsageError
from ctxspec.support.escaping import one_line
from ctxspec.support.files import AtomicFile
from ctxspec.support.values import Record
from ctxspec.transport.target import Target


@dataclass(frozen=True)
class CertifyArguments:
    target: Target
    outputs: Outputs
    out: Path
    profiles: tuple[str, ...]
    seed: int | None
    artifacts: tuple[Path, ...]
    key: Path | None
    is_quiet: bool


@click.command("certify")
@click.argument("adapter", required=False)
@options.target
@click.option("--out", type=OUTPUT, required=True, help="Write the certificate here.")
@options.profiles
@click.option(
    "--seed", type=int, metavar="N", help="Add cases from this seed, unknown to the vendor."
)
@options.artifacts
@click.option("--key", type=INPUT, metavar="FILE", help="Sign with this private Ed25519 key.")
@options.outputs
@options.quiet
def command(**arguments: Any) -> None:
    """Run the standard cases on ADAPTER, and certify a pass.

    There are ten times as many cases as in a default run, and for an agent three times. Exit
    codes are the same as for run.
    """
    target, outputs = options.take_target(arguments, None), options.take_outputs(arguments)
    sys.exit(certify(CertifyArguments(target, outputs, **arguments)))


def certify(args: CertifyArguments) -> int:
    out, spec = args.out, versions.load_version(SPEC_VERSION)
    reads = [args.key, *args.artifacts, *args.target.named_files()]
    args.outputs.check(out, reads=reads)
    key = private_key(args.key) if args.key else None
    artifacts = subjects.subjects_of(args.artifacts, subjects.ARTIFACT)
    with AtomicFile(out) as draft, closing(Writer(draft.file)) as writer:
        issuer = Issuer(writer, spec, args.seed)
        finished, adapter, distributions = _run_profiles(args, issuer)
        if finished.verdict is Verdict.PASS:
            issuer.finish(finished, [*adapter, *artifacts], distributions, key)
            draft.keep()
    args.outputs.write(finished)
    show_run(finished, args.is_quiet)
    if finished.verdict is Verdict.PASS:
        claim = " of a partial claim" if finished.coverage.is_partial else ""
        click.echo(
            one_line(f"Wrote the {'signed' if key else 'unsigned'} certificate {out}{claim}")
        )
        if spec.is_draft:
            click.echo(
                f"Spec version {spec.number} is a draft. Certify again when the draft changes.",
                err=True,
            )
    else:
        older = f" The file {out} is from an earlier run." if out.is_file() else ""
        click.echo(one_line(f"No certificate was written.{older}"))
    return EXIT_CODES[finished.verdict]


def _run_profiles(
    args: CertifyArguments, issuer: Issuer
) -> tuple[FinishedRun, list[Record], list[Record]]:
    """Also returns the adapter's files, and for a pass the distributions that answered."""
    started, target = time.monotonic(), args.target
    wanted = [profile_spec(name).name for name in args.profiles]
    with Progress(is_quiet=args.is_quiet) as progress, target.connect() as connection:
        hello = connection.hello()
        adapter, loaded = subjects.adapter_subjects(target, hello), LoadedCode(connection, hello)
        profiles = select_profiles(hello, wanted, target.name)
        progress.expect(sum(map(issuer.case_count, profiles)))
        runs = [
            issuer.record_run(index, connection, declared, loaded, progress)
            for index, declared in enumerate(profiles)
        ]
        results = Session(requirements(runs, lambda name: str(target))).run(args.outputs.junit)
        distributions = []
        if verdict_of(results) is Verdict.PASS:
            loaded.collect()
            distributions = loaded.distributions()
    warn_about_noisy_adapter(connection.printed)
    if subjects.adapter_subjects(target, hello) != adapter:
        raise UsageError("the adapter's files changed during the run. Certify again")
    seconds = time.monotonic() - started
    finished = FinishedRun(hello, runs, results, str(target), seconds, args.seed or 0)
    return finished, adapter, distributions
