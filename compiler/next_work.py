"""What can be built next, and what stands in the way of the rest."""

from collections import defaultdict, deque
from collections.abc import Sequence

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory
from grammar.model import SET_ASIDE, Frozen, Number, Status, tidy_number


class Waiting(Frozen):
    story: str
    reason: str


class NextWork(Frozen):
    """The stories of one epic that can be built now, each after those that it needs."""

    epic: str | None = None
    stories: tuple[str, ...] = ()
    points: Number = 0
    blocked: tuple[Waiting, ...] = ()


class Schedule:
    def __init__(self, compilation: Compilation, taken: frozenset[str] = frozenset()) -> None:
        """`taken` names stories that are being built elsewhere."""
        self._compilation = compilation
        self._taken = taken
        self._needs: dict[ResolvedStory | ResolvedEpic | None, list[ResolvedStory | ResolvedEpic | str]] = defaultdict(
            list
        )
        for link in compilation.links:
            self._needs[link.owner].append(link.target or link.name)
        self._unfinished = unfinished_epics(compilation)

    def next_work(self) -> NextWork:
        """The first epic in build order with work that is ready; else what blocks each story."""
        for epic in [*self._compilation.build_order, None]:
            stories = self.stories_of(epic)
            if ready := self.ready(stories):
                points = tidy_number(sum(story.points or 0 for story in ready))
                names = tuple(map(self._compilation.stories.sole_name, ready))
                return NextWork(
                    epic=epic and epic.id, stories=names, points=points, blocked=self.blocked(stories, ready)
                )
        return NextWork(blocked=self.blocked(self._compilation.stories.all, []))

    def stories_of(self, epic: ResolvedEpic | None) -> Sequence[ResolvedStory]:
        """An epic's stories in order. Those of no epic go by priority, with work in progress first."""
        if epic:
            return epic.stories
        rank = self._compilation.lexicon.priority_rank
        loose = [story for story in self._compilation.stories.all if not story.epic]
        return sorted(loose, key=lambda story: (story.status is not Status.WIP, rank(story.priority)))

    def ready(self, stories: Sequence[ResolvedStory]) -> list[ResolvedStory]:
        """Those that wait for nothing but each other, in an order that can be built."""
        order: list[ResolvedStory] = []
        missing = {s: set(self.unmet(s)) for s in stories if is_open(s) and not self._own_obstacle(s)}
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

    def unmet(self, story: ResolvedStory) -> list[ResolvedStory | ResolvedEpic | str]:
        needs = self._needs.get(story, []) + self._needs.get(story.epic, [])
        return [need for need in needs if not self._is_met(need)]

    def blocked(self, stories: Sequence[ResolvedStory], ready: list[ResolvedStory]) -> tuple[Waiting, ...]:
        chosen, name = set(ready), self._compilation.stories.sole_name
        return tuple(
            Waiting(story=name(s), reason=self._obstacle(s)) for s in stories if is_open(s) and s not in chosen
        )

    def _is_met(self, need: ResolvedStory | ResolvedEpic | str) -> bool:
        if isinstance(need, ResolvedStory):
            return need.status is not Status.PARKED and not is_open(need)
        return isinstance(need, ResolvedEpic) and need not in self._unfinished

    def _own_obstacle(self, story: ResolvedStory) -> str:
        if story.name in self._taken:
            return "is on a sprint branch that is not merged"
        return "is marked blocked" if story.status is Status.BLOCKED else ""

    def _obstacle(self, story: ResolvedStory) -> str:
        return self._own_obstacle(story) or "waits for " + ", ".join(map(_describe, self.unmet(story)))


def is_open(story: ResolvedStory) -> bool:
    return story.status is not Status.DONE and story.status not in SET_ASIDE


def unfinished_epics(backlog: Compilation) -> set[ResolvedEpic]:
    return {epic for epic in backlog.epics.all if any(map(is_open, epic.stories))}


def _describe(need: ResolvedStory | ResolvedEpic | str) -> str:
    if isinstance(need, ResolvedStory):
        return f"{need.name} ({need.status or Status.TODO})"
    return f"epic {need.id}" if isinstance(need, ResolvedEpic) else f"{need}, which does not exist"
