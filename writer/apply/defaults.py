"""What a new story or epic is called and where it belongs, when the patch does not say."""

import re
import shlex
from collections import Counter
from functools import cached_property

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory
from compiler.resolve.story_index import in_commonest_form
from compiler.syntax.line_ends import with_lead_of
from grammar.errors import RefusedError
from grammar.ids import HYPHENS, IdIssuer, is_id
from grammar.model import SET_ASIDE, Status
from grammar.words.plurals import in_case_of

FIRST_ID = "S-000"
_TASK_TAG = "#task "
_EPIC_NUMBER = re.compile(r"[1-9]\d*[a-z]?$")
_WORD_AND_NUMBER = re.compile(r"[^\W\d]+ \d+")


class Defaults:
    def __init__(self, backlog: Compilation) -> None:
        self._backlog = backlog
        self.story_ids = IdIssuer(backlog.used_ids)
        self._numbered_epics = [epic.id for epic in backlog.epics.all if self._is_numbered(epic)]
        self._epic_ids = IdIssuer(self._numbered_epics)

    def story_id(self, epic_id: str | None, near: ResolvedEpic | None) -> str | None:
        """The next id in the series of the epic `near`. In `3.1`, the 3 may be the epic's number."""
        sample = self._last_with_id.get(near) or self._last_with_id.get(None)
        if not (sample and sample.id):
            is_empty = not self._backlog.stories.all
            retired_ids = (name for name in reversed(self._backlog.retired) if not name.startswith('"'))
            return self.story_ids.after(next(retired_ids, FIRST_ID)) if is_empty else None
        if sample.has_issue_number or sample.slots["id"].kind == "sign":
            return None
        theirs, ours = _EPIC_NUMBER.search(sample.epic.id if sample.epic else ""), _EPIC_NUMBER.search(epic_id or "")
        if not (theirs and ours):
            return self.story_ids.after(sample.id)
        epic_number = rf"^(\D*0*){theirs[0]}(?=[.{HYPHENS}]\D*\d)"
        return self.story_ids.after(re.sub(epic_number, rf"\g<1>{ours[0]}", sample.id))

    def part_id(self, whole: str) -> str | None:
        """`4.2a`. Only a tracker can give the number after an issue's."""
        if self._backlog.lexicon.tool.has_number_ids:
            return self.story_ids.after(whole)
        is_lettered = not whole[-1].isdigit()
        return None if is_lettered and self._is_issue_number(whole) else self.story_ids.part_of(whole)

    def other_id(self, old: str) -> str:
        if self._is_issue_number(old):
            problem = f"{old} is an issue's number, and only the tracker can give another"
            raise RefusedError(problem, hint=f"name the new id: backlogc renumber {shlex.quote(old)} NEW_ID")
        return self.story_ids.after(old)

    @cached_property
    def has_issue_numbers(self) -> bool:
        return any(story.has_issue_number for story in self._backlog.stories.all)

    def _is_issue_number(self, identifier: str) -> bool:
        return any(story.has_issue_number for story in self._backlog.stories.with_id(identifier))

    def epic_id(self, given: str | None, title: str) -> str:
        """Where epics have no ids, the title serves as one."""
        if not given and self._backlog.epics.all and not self._numbered_epics:
            return title
        identifier = given or self._epic_ids.after(next(reversed(self._numbered_epics), "E1"))
        self._epic_ids.reserve(identifier)
        self._numbered_epics.append(identifier)
        return identifier

    def first_status(self, epic: ResolvedEpic | None) -> Status:
        """To do, unless the whole epic stands under a heading that sets it aside."""
        if not (epic and epic.home):
            return Status.TODO
        can_say = not epic.stories or epic.stories[-1].has_place_for("status")
        implied = epic.home.status_for(Status.TODO if can_say else None, self._backlog.lexicon)
        implied = implied or epic.status_of_stories
        return implied if implied and implied in SET_ASIDE else Status.TODO

    def title(self, title: str) -> str:
        """Where every task has the tag by which Obsidian knows it for one, so does a new one."""
        is_tagged = self._typical and all(story.title.startswith(_TASK_TAG) for story in self._typical)
        return with_lead_of(_TASK_TAG, title) if is_tagged else title

    def priority(self, priority: str) -> str:
        """The file's spelling of a priority: `M` for "must"."""
        level = self._backlog.lexicon.words.exact(priority, "priority")
        if priority in self._priorities:
            return priority
        for used, used_level in self._priorities.items():
            if used.casefold() == priority.casefold() or (level and level == used_level):
                return used
        words = (used for used in self._priorities if used.isalpha() and len(used) > 1)
        return in_case_of(next(words, priority), priority) if level and priority.islower() else priority

    @cached_property
    def last_open_story(self) -> ResolvedStory | None:
        """A story that names no epic goes where this one is."""
        live = (story for story in reversed(self._typical) if story.status not in SET_ASIDE)
        return next((story for story in live if not self._is_closed(story)), None)

    def _is_closed(self, story: ResolvedStory) -> bool:
        """A story under "Done" within an epic does not close the epic."""
        home = story.epic.home if story.epic and story.epic.home else self._backlog.stories.home_of(story)
        return home.is_closed(self._backlog.lexicon) or bool(story.epic and story.epic.status is Status.DONE)

    @cached_property
    def last_open_epic(self) -> ResolvedEpic | None:
        """A new epic follows this one, so that it does not land under "Later" or "Done"."""
        epics, lexicon = self._backlog.epics.all, self._backlog.lexicon
        for epic in reversed(epics):
            above = epic.home.parent if epic.home else None
            if not (self.holds_finished_work(epic) or (above and above.status_for(None, lexicon))):
                return epic
        return next(reversed(epics), None)

    def group_for(self, priority: str) -> ResolvedEpic | None:
        level = self._backlog.lexicon.priority
        if not level(priority):
            return None
        groups = (epic for epic in self._backlog.epics.all if epic.home and epic.home.role == "priority")
        return next((epic for epic in groups if level(epic.priority or "") == level(priority)), None)

    def holds_finished_work(self, epic: ResolvedEpic) -> bool:
        """Whether it is only a heading such as "Completed in May", or a group under one."""
        return bool(epic.home and epic.home.role == "plain" and epic.home.is_closed(self._backlog.lexicon))

    @cached_property
    def _last_with_id(self) -> dict[ResolvedEpic | None, ResolvedStory]:
        """Of each epic, and under `None` of the whole backlog."""
        stories = [story for story in (*self._backlog.stories.all, *self._typical) if story.id and not story.parent]
        return {epic: story for story in stories for epic in (story.epic, None)}

    @cached_property
    def _typical(self) -> list[ResolvedStory]:
        roots = [story for story in self._backlog.stories.all if not story.parent]
        return in_commonest_form(
            [story for story in roots if not (story.is_archived and story.form.reads_file)] or roots
        )

    @cached_property
    def _priorities(self) -> dict[str, str | None]:
        """The commonest priorities of the file, each with its level."""
        used = Counter(story.priority for story in self._backlog.stories.all).most_common(20)
        return {name: self._backlog.lexicon.words.exact(name, "priority") for name, _ in used if name}

    def _is_numbered(self, epic: ResolvedEpic) -> bool:
        looks_so = is_id(epic.id) or _WORD_AND_NUMBER.fullmatch(epic.id) is not None
        return (looks_so and ("id" in epic.slots or not epic.sections)) or self._backlog.lexicon.is_epic_id(epic.id)
