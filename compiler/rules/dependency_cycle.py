from collections.abc import Iterator
from itertools import pairwise

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory
from compiler.rules.rule import Violation, rule

# An epic is two nodes: its start, which its stories wait for, and its end, which waits for them.
Node = ResolvedStory | tuple[ResolvedEpic, str]


@rule("error")
def dependency_cycle(backlog: Compilation) -> Iterator[Violation]:
    """Stories or epics wait for each other, so none of them can start.

    To wait for an epic is to wait for each of its stories, so a cycle may run through one.
    """
    waits: dict[Node, list[Node]] = {}
    places = {}
    for link in backlog.links:
        if link.target:
            waiter: Node = link.waiter if isinstance(link.waiter, ResolvedStory) else (link.waiter, "start")
            target: Node = link.target if isinstance(link.target, ResolvedStory) else (link.target, "end")
            waits.setdefault(waiter, []).append(target)
            places[waiter, target] = link.span
    if any(isinstance(link.waiter, ResolvedEpic) or isinstance(link.target, ResolvedEpic) for link in backlog.links):
        for epic in backlog.epics.all:
            waits[epic, "end"] = [*epic.stories, (epic, "start")]
            for story in epic.stories:
                waits.setdefault(story, []).append((epic, "start"))
    for cycle in _cycles(waits):
        span = next(places[step] for step in pairwise(cycle) if step in places)
        path = " → ".join(node.name if isinstance(node, ResolvedStory) else f"epic {node[0].id}" for node in cycle)
        yield Violation(span, f"these wait for each other: {path}", "remove one of the dependencies")


def _cycles(waits: dict[Node, list[Node]]) -> Iterator[list[Node]]:
    """Cycles that share no node. The walk keeps its own stack, because chains can be long."""
    seen: set[Node] = set()
    for start in waits:
        path, on_path, trails = [start], {start: 0}, [iter(() if start in seen else waits[start])]
        seen.add(start)
        while trails:
            node = next(trails[-1], None)
            if node is None:
                on_path.pop(path.pop(), None)
                trails.pop()
            elif node in on_path:
                yield [*path[on_path[node] :], node]
                on_path.clear()
            elif node not in seen:
                seen.add(node)
                on_path[node] = len(path)
                path.append(node)
                trails.append(iter(waits.get(node, ())))
