"""Freezes the draft spec version, once a valid design has a certificate of each profile.

The certificates are kept for the tests. Names as arguments only make those profiles' certificates.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from ctxspec.cases.scenarios import standard_scenarios
from ctxspec.cases.versions import FOLDER, load_version
from ctxspec.catalog.spec import SPEC_VERSION, profile_names, profile_spec
from support import CTXSPEC, ROOT, designs, recipe_for

CERTIFICATES = ROOT / "tests" / "stored" / f"spec-{SPEC_VERSION}"


def store_certificate(profile: str) -> bool:
    """It is stored with xz, in which it takes a tenth of the room."""
    with TemporaryDirectory() as folder:
        target = ["reference", "--profile", profile]
        if profile_spec(profile).takes_recipe:
            recipe = recipe_for(designs("valid", [profile])[0], Path(folder, "recipe.yaml"))
            target = ["--agent", recipe.name]
        command = [*CTXSPEC, "certify", *target, "--out", "it.cert", "--quiet"]
        if subprocess.run(command, cwd=folder, check=False).returncode:
            return False
        with (
            zipfile.ZipFile(Path(folder, "it.cert")) as certificate,
            tarfile.open(CERTIFICATES / f"{profile}.tar.xz", "w:xz") as stored,
        ):
            for name in certificate.namelist():
                member, content = tarfile.TarInfo(name), certificate.read(name)
                member.size = len(content)
                stored.addfile(member, io.BytesIO(content))
    return True


def freeze() -> None:
    cases = (each.case for profile in profile_names() for each in standard_scenarios(profile))
    lines = b"".join(case.to_line() for case in cases)
    (FOLDER / f"{SPEC_VERSION}-scenarios.jsonl").write_bytes(lines)
    path = FOLDER / f"{SPEC_VERSION}.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"draft": False}, indent=2) + "\n")
    print(f"Add to FROZEN in test_released.py: {SPEC_VERSION}: {load_version(SPEC_VERSION).digest}")


if __name__ == "__main__":
    if not load_version(SPEC_VERSION).is_draft:
        sys.exit(f"Spec version {SPEC_VERSION} is frozen already.")
    CERTIFICATES.mkdir(exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        if not all([*pool.map(store_certificate, sys.argv[1:] or profile_names())]):
            sys.exit("A profile got no certificate, so the version is still a draft.")
    if not sys.argv[1:]:
        freeze()
