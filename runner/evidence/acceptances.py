"""What a named person accepted or waived, kept against one seal."""

from hashlib import sha256
from pathlib import Path

from grammar import limits
from grammar.errors import BacklogError
from grammar.text.encoding import printable
from runner.evidence.receipts import Acceptance
from runner.system.git import Git
from runner.system.store import now, save_json, store_folder, store_path
from writer import disk


def record(
    git: Git, seal: str, subject: str, by: str, note: str | None = None, attachment: Path | None = None
) -> Acceptance:
    data = _attached(attachment) if attachment else b""
    folder, name = store_folder(git.main_top, "acceptances", seal), sha256(subject.encode()).hexdigest()[:16]
    kept = {}
    if attachment:
        copy = folder / f"{name}-{attachment.name}"
        disk.save({copy: data})
        kept = {"attachment": copy.name, "attachment_sha256": sha256(data).hexdigest()}
    acceptance = Acceptance(subject=subject, by=by, at=now(), note=note, **kept)
    save_json(folder / f"{name}.json", acceptance)
    return acceptance


def recorded(git: Git, seal: str) -> dict[str, Acceptance]:
    files = store_path(git, "acceptances", seal).glob("?" * 16 + ".json")
    return {each.subject: each for each in (Acceptance.model_validate_json(disk.read(file)) for file in files)}


def of_criterion(number: int, says: str) -> str:
    return f"criterion {number}: {says}"


def of_finding(kind: str, path: str) -> str:
    return f"{kind}:{printable(path)}"


def _attached(path: Path) -> bytes:
    if len(data := disk.read(path)) > limits.FILE_BYTES:
        problem = f"an attachment may have at most {limits.FILE_BYTES // limits.MEGABYTE} MB"
        raise BacklogError(problem, file=str(path), hint="keep it elsewhere, and say where with --note")
    return data
