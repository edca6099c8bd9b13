"""Having an agent turn a brief into stories."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from backlog.operations.editing import save_rewrite
from backlog.project import Project
from backlog.project.discovery import usual_files
from grammar.errors import BacklogError
from grammar.patch import Patch, patch_text
from runner.agents.installation import agent_lacks
from runner.draft_backlog import BY_HAND, Drafter
from runner.system.git import Git
from runner.system.store import FOLDER, fresh_folder, store_folder
from writer import disk
from writer.first_backlog import write_or_begin
from writer.write import Rewrite


def with_blank_backlog(project: Project) -> Project:
    """The project, in which a backlog that is yet to be written reads as empty."""
    around = project.with_backlog(None)
    if not (project.backlog or around.configured_files or usual_files(project.folder)):
        project = project.with_backlog(around.root / "backlog.md")
    blank = {Path(name): b"" for name, path in project.files.items() if not path.exists()}
    return replace(project, unsaved={**blank, **project.unsaved})


def draft_from_patch(project: Project, patch: Patch) -> Rewrite:
    return write_or_begin(project.compile(), patch)


def draft_from_briefs(
    project: Project, briefs: Mapping[str, str], progress: Callable[[str], None]
) -> tuple[Rewrite, Path]:
    """The draft, and the file that keeps its patch. `briefs` are texts by name."""
    backlog = project.compile()
    if not any(text.strip() for text in briefs.values()):
        hint = "write what you want in a file; then: backlogc draft brief.md"
        raise BacklogError("there is no brief to draft from", hint=hint)
    agent = project.settings.agent_for("plan")
    if lack := next(agent_lacks(agent, project.root, committed=False), None):
        raise lack
    git = Git.if_at(project.root)
    drafts = store_folder(git.main_top if git else project.root, "drafts")
    if agent.kind == "manual":
        patch = Drafter(backlog, dict(briefs), git, drafts, progress).draft_by_hand()
        folder = fresh_folder(drafts, "draft")
    else:
        folder = fresh_folder(drafts, "draft")
        patch = Drafter(backlog, dict(briefs), git, folder, progress).draft()
    project.save(folder / "patch.yaml", patch_text(patch).encode())
    return write_or_begin(backlog, patch), folder / "patch.yaml"


def awaited_draft(project: Project) -> Path | None:
    """The file for the report of a draft that waits for the `manual` agent."""
    git = Git.if_at(project.root)
    folder = (git.main_top if git else project.root) / FOLDER / "drafts" / BY_HAND
    return folder / "report.json" if folder.is_dir() else None


def save_draft(project: Project, rewrite: Rewrite) -> None:
    for name in project.files:
        project.make_folder_for(Path(name))
    with disk.locked(project.files.values()):
        save_rewrite(project, rewrite)
