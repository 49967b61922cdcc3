"""Where a CI job gets the kit. A bare `ctxspec` could be a stranger's package on an index."""

import json
import shlex
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname


@dataclass(frozen=True)
class KitSource:
    requirement: str
    """A git URL, a wheel's URL, or the path of a wheel in the user's repository."""
    how_to_get: str = ""
    """For a path: the command that puts the wheel there."""

    def with_extra(self, extra: str) -> str:
        if self.how_to_get:
            return f"{self.requirement}[{extra}]"
        return f"ctxspec[{extra}] @ {self.requirement}"


def kit_source(folder: Path) -> KitSource:
    """The source of the installed kit, if a CI server can reach it, or else a wheel in `folder`."""
    kit = metadata.distribution("ctxspec")
    origin = json.loads(kit.read_text("direct_url.json") or "{}")
    url = urlsplit(origin.get("url", ""))
    if url.netloc and url.scheme != "file":
        login, _, host = url.netloc.rpartition("@")
        # The job is committed, so a password or a token must stay out of it.
        public = url._replace(netloc=url.netloc if login == "git" else host, query="").geturl()
        if vcs := origin.get("vcs_info"):
            return KitSource(f"{vcs['vcs']}+{public}@{vcs['commit_id']}")
        return KitSource(public)
    wheel = folder / f"ctxspec-{kit.version}-py3-none-any.whl"
    local = url2pathname(url.path)
    if local.endswith(".whl"):
        command = ["cp", local, str(wheel)]
    else:
        if commit := origin.get("vcs_info", {}).get("commit_id"):
            local = f"git+{url.geturl()}@{commit}"
        source = local or "PATH/TO/THE/CTXSPEC/CHECKOUT"
        command = ["pip", "wheel", "--no-deps", "--wheel-dir", str(folder), source]
    return KitSource(str(wheel) if wheel.is_absolute() else f"./{wheel}", shlex.join(command))
