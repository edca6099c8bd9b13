"""Testing whether an agent keeps to a skill."""

from collections.abc import Callable
from pathlib import Path

from backlog.project import Project
from grammar.execution.probes import Probe
from runner.agents.probing import ProbeResult, run_probe
from runner.system.git import Git


def probe_skill(project: Project, path: Path, progress: Callable[[str], None]) -> ProbeResult:
    return run_probe(project.load(Probe, path).value, project.settings, Git.at(project.folder), progress)
