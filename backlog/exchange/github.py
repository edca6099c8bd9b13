"""An issue as `gh issue list --json` prints it, without the objects in its fields."""

from typing import Any

COMMAND = "gh issue list --state all --limit 1000 --json number,title,body,state,stateReason,milestone"
_LINKS = ("blockedBy", "blocking")
_TEXT_OF = {"milestone": "title", "issueType": "name", "labels": "name", "assignees": "login", "comments": "body"}


def flat_issue(issue: dict[str, Any]) -> dict[str, Any]:
    flat = issue | {name: _text(issue[name], key) for name, key in _TEXT_OF.items() if name in issue}
    if "number" in issue:
        # GitHub's own `id` is an opaque one that nobody would recognise.
        flat["id"] = f"#{flat.pop('number')}"
    if isinstance(parent := issue.get("parent"), dict):
        flat |= {"parent": _reference(parent, issue), "parent summary": parent.get("title")}
    for name in (name for name in _LINKS if isinstance(issue.get(name), dict)):
        flat[name] = [_reference(node, issue) for node in _nodes(issue[name])]
    return flat


def unlisted_links(issue: dict[str, Any]) -> int:
    """gh lists only the first page of them."""
    links = (each for name in _LINKS if isinstance(each := issue.get(name), dict))
    return sum(max(0, total - len(_nodes(each))) for each in links if isinstance(total := each.get("totalCount"), int))


def _text(value: object, key: str) -> object:
    if isinstance(value, list):
        return [_text(each, key) for each in value]
    return value.get(key) if isinstance(value, dict) else value


def _nodes(links: dict[str, Any]) -> list[dict[str, Any]]:
    return [node for node in links["nodes"] if isinstance(node, dict)] if isinstance(links.get("nodes"), list) else []


def _reference(other: dict[str, Any], issue: dict[str, Any]) -> str:
    """Another repository has an issue of that number too, so one of those goes by its address."""
    own, theirs = (str(each.get("url") or "").rpartition("/")[0] for each in (issue, other))
    return str(other["url"]) if own and theirs and own != theirs else f"#{other.get('number')}"
