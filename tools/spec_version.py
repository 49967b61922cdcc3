"""Writes spec/versions/N.json for the present version, as long as that is a draft."""

import json
import sys

from ctxspec.cases.versions import FOLDER, describe_profile
from ctxspec.catalog.spec import SPEC_VERSION, profile_names, profile_spec

if __name__ == "__main__":
    path = FOLDER / f"{SPEC_VERSION}.json"
    if path.exists() and not json.loads(path.read_bytes())["draft"]:
        print(f"Spec version {SPEC_VERSION} is frozen. To change it, raise SPEC_VERSION.")
        sys.exit()
    specs = map(profile_spec, profile_names())
    profiles = {spec.name: describe_profile(spec, spec.certificate_cases) for spec in specs}
    version = {"version": SPEC_VERSION, "draft": True, "profiles": profiles}
    path.write_text(json.dumps(version, indent=2) + "\n")
