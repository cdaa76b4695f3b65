"""Writes several files so that a failure leaves all of them as they were."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from .errors import Refusal


def write_all(texts: Mapping[Path, str], keep: Collection[Path]) -> None:
    """Writes each text to its path, but never over one of the files in `keep`."""
    for path in texts:
        if path.is_dir():
            raise Refusal(f"cannot write {path}: it is a folder")
        if path.exists() and any(path.samefile(other) for other in keep):
            raise Refusal(f"{path} is an input file: choose another name with --output")

    drafts: dict[Path, Path] = {}
    try:
        for path, text in texts.items():
            draft = path.with_name(f".amber2gale-{os.getpid()}-{len(drafts)}")
            with draft.open("x", encoding="utf-8") as file:
                drafts[path] = draft
                file.write(text)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise Refusal(f"cannot write {path}: {error.strerror}") from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
