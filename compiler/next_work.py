"""What can be built next, and what stands in the way of the rest."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import chain

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory, Work, points_of
from compiler.work_order import comes_after
from grammar.errors import RefusedError
from grammar.model import SET_ASIDE, Frozen, Number, Status


class Waiting(Frozen):
    story: str
    reason: str


class NextWork(Frozen):
    """The stories of one epic that can be built now, each after those that it needs."""

    epic: str | None = None
    stories: tuple[str, ...] = ()
    points: Number = 0
    blocked: tuple[Waiting, ...] = ()
    plan: str | None = None


class Schedule:
    def __init__(self, compilation: Compilation, taken: frozenset[str] = frozenset(), in_order: bool = True) -> None:
        """`taken` names stories that are being built elsewhere. Without `in_order`, only dependencies count."""
        self._compilation = compilation
        self._taken = taken
        self._needs: dict[Work | None, list[Work | str]] = defaultdict(list)
        for link in compilation.links:
            self._needs[link.waiter].append(link.target or link.name)
        self._unfinished = unfinished_epics(compilation)
        for file, stories in compilation.stories.of_file.items() if in_order else ():
            if (document := compilation.documents[file]).layout.tool.is_ordered:
                tasks = [story for story in stories if is_live(story) and not any(map(is_live, story.children))]
                for task, before in comes_after(compilation, document, tasks).items():
                    self._needs[task] += before

    def next_work(self) -> NextWork:
        """The first epic in build order with work that is ready; else what blocks each story."""
        for plan, epic, stories in self._groups():
            if ready := self._listed(stories):
                points = points_of(ready)
                names, blocked = tuple(map(self._compilation.stories.sole_name, ready)), self.blocked(stories, ready)
                return NextWork(epic=epic and epic.id, stories=names, points=points, blocked=blocked, plan=plan)
        return NextWork(blocked=self.blocked(self._compilation.stories.all, []))

    def in_build_order(self) -> list[ResolvedStory]:
        """All that can be built, each after what it needs. An epic that is waited for stands for its stories."""
        return self.ready([story for _, _, stories in self._groups() for story in stories], through_epics=True)

    def filled(self, limit: int | None, points: float | None) -> NextWork:
        """A sprint's worth, from as many epics as it takes."""
        stories = self.in_build_order()[:limit]
        stories = stories if points is None else within(stories, points, "leave out --points, or estimate it")
        if not stories:
            return NextWork(blocked=self.blocked(self._compilation.stories.all, []))
        epics, plans = {story.epic for story in stories}, {story.plan for story in stories}
        return NextWork(
            epic=stories[0].epic.id if stories[0].epic and len(epics) == 1 else None,
            stories=tuple(map(self._compilation.stories.sole_name, stories)),
            points=points_of(stories),
            plan=stories[0].plan if len(plans) == 1 else None,
        )

    def _groups(self) -> Iterator[tuple[str | None, ResolvedEpic | None, list[ResolvedStory]]]:
        """Plan by plan, the epics in build order and then the stories of none."""
        plans: dict[str | None, dict[ResolvedEpic | None, list[ResolvedStory]]] = defaultdict(dict)
        for epic in [*self._compilation.build_order, None]:
            for story in self.stories_of(epic):
                plans[story.plan].setdefault(epic, []).append(story)
        first_seen = dict.fromkeys(story.plan for story in self._compilation.stories.all)
        for plan in sorted(first_seen, key=lambda plan: _urgency(list(chain(*plans[plan].values())))):
            yield from ((plan, epic, stories) for epic, stories in plans[plan].items())

    def _listed(self, stories: list[ResolvedStory]) -> list[ResolvedStory]:
        documents = self._compilation.documents
        return [s for s in self.ready(stories) if not (documents[s.span.file].layout.tool.is_strict and self.unmet(s))]

    def stories_of(self, epic: ResolvedEpic | None) -> Sequence[ResolvedStory]:
        """An epic's stories in order. Those of no epic go by priority, with work in progress first."""
        if epic:
            return epic.stories
        rank = self._compilation.lexicon.priority_rank
        loose = [story for story in self._compilation.stories.all if not story.epic]
        return sorted(loose, key=lambda story: (story.status is not Status.WIP, rank(story.priority)))

    def ready(self, stories: Sequence[ResolvedStory], through_epics: bool = False) -> list[ResolvedStory]:
        """Those that wait for nothing but each other, in an order that can be built."""
        order: list[ResolvedStory] = []
        missing = {s: set(self.unmet(s)) for s in stories if is_live(s) and not self._own_obstacle(s)}
        for needs in missing.values() if through_epics else ():
            for epic in [need for need in needs if isinstance(need, ResolvedEpic)]:
                needs.remove(epic)
                needs.update(story for story in epic.stories if is_live(story))
        waiters = defaultdict(list)
        for story, unmet in missing.items():
            for need in unmet:
                waiters[need].append(story)
        passed: set[ResolvedStory] = set()
        for story in missing:
            passed.add(story)
            free = deque([] if missing[story] else [story])
            while free:
                order.append(done := free.popleft())
                for waiter in waiters[done]:
                    missing[waiter].discard(done)
                    if not missing[waiter] and waiter in passed:
                        free.append(waiter)
        return order

    def unmet(self, story: ResolvedStory) -> list[Work | str]:
        """A story waits for its sub-tasks, and they for all else that it waits for."""
        needs = self._needs.get(story, []) + self._needs.get(story.epic, [])
        needs += [need for above in story.ancestors() for need in self._needs.get(above, ()) if not _is_in(need, above)]
        parts = (child for child in story.children if is_open(child) and self._holds_up_its_parent(child))
        return list(dict.fromkeys([*(need for need in needs if not self.is_met(need)), *parts]))

    def blocked(self, stories: Sequence[ResolvedStory], ready: list[ResolvedStory]) -> tuple[Waiting, ...]:
        chosen, name = set(ready), self._compilation.stories.sole_name
        return tuple(
            Waiting(story=name(s), reason=self._obstacle(s)) for s in stories if is_live(s) and s not in chosen
        )

    def _holds_up_its_parent(self, child: ResolvedStory) -> bool:
        return not child.is_optional and child.parent not in self._needs.get(child, ())

    def is_met(self, need: Work | str) -> bool:
        if isinstance(need, ResolvedStory):
            return need.status is not Status.PARKED and not is_open(need)
        return isinstance(need, ResolvedEpic) and need not in self._unfinished

    def _own_obstacle(self, story: ResolvedStory) -> str:
        if story.name in self._taken:
            return "is on a sprint branch that is not merged"
        is_blocked = any(each.status is Status.BLOCKED for each in (story, *story.ancestors()))
        return "is marked blocked" if is_blocked else ""

    def _obstacle(self, story: ResolvedStory) -> str:
        return self._own_obstacle(story) or "waits for " + ", ".join(map(_describe, self.unmet(story)))


def within(ready: list[ResolvedStory], points: float, hint: str) -> list[ResolvedStory]:
    """The first of them, up to the one that does not fit. `hint` is for a story that has no estimate."""
    chosen: list[ResolvedStory] = []
    for story in ready:
        is_covered = any(each.points is not None for each in (*story.ancestors(), *story.descendants()))
        if story.points is None and not is_covered:
            if points <= 0 and chosen:
                break
            raise RefusedError(f"{story.name} has no estimate, so --points cannot count it", hint=hint)
        is_split = not story.has_own_points and not set(story.children).isdisjoint(chosen)
        size = 0 if is_split else story.points or 0
        if size > points:
            break
        chosen.append(story)
        points -= size
    if ready and not chosen:
        problem = f"the next story, {ready[0].name}, is {ready[0].points} points"
        raise RefusedError(problem, hint=f"give --points {ready[0].points}, or split it")
    return chosen


def is_open(story: ResolvedStory) -> bool:
    return story.status is not Status.DONE and story.status not in SET_ASIDE


def is_live(story: ResolvedStory) -> bool:
    """Open, and no part of a story that is not."""
    return is_open(story) and (story.parent is None or is_live(story.parent))


def _is_in(need: object, story: ResolvedStory) -> bool:
    return isinstance(need, ResolvedStory) and story in need.ancestors()


def _urgency(plan: list[ResolvedStory]) -> tuple[bool, bool, bool]:
    """First a plan with a task in progress, then one that is begun. One with only optional tasks left comes last."""
    statuses = {story.status for story in plan}
    has_work = any(is_live(story) and not story.is_optional for story in plan)
    return not has_work, Status.WIP not in statuses, Status.DONE not in statuses


def unfinished_epics(backlog: Compilation) -> set[ResolvedEpic]:
    return {epic for epic in backlog.epics.all if any(map(is_live, epic.stories))}


def _describe(need: Work | str) -> str:
    if isinstance(need, ResolvedStory):
        return f"{need.name} ({need.status or Status.TODO})"
    return f"epic {need.id}" if isinstance(need, ResolvedEpic) else f"{need}, which does not exist"
