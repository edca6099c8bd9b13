"""What the tools answer. Each list is cut to a page, since a model pays for every word."""

from collections.abc import Sequence
from typing import Generic, Literal, Self, TypeVar

from backlog.operations.finishing import Checked
from backlog.operations.progress import Progress
from compiler.next_work import Waiting
from grammar.model import Frozen, Number, Status, Story
from grammar.text.wording import shorten
from runner.evidence.receipts import ProofState, Verdict, Verification

PAGE = 30
_LONGEST_TEXT = 6000
_LONGEST_TITLE = 200
T = TypeVar("T")

_MEANINGS = {
    "verified": "The checks pass, and one of them fails without the uncommitted changes. "
    "That does not show that they test this story's criteria.",
    "unproven": "The checks pass, but that proves little about this story.",
    "unchecked": "Nothing was checked, since no committed backlogc.yaml has `checks`. The mark rests on your word.",
}


class Page(Frozen, Generic[T]):
    """`items` are some of `total`."""

    total: int
    items: list[T]

    @classmethod
    def of(cls, items: Sequence[T], offset: int = 0, limit: int = PAGE) -> Self:
        return cls(total=len(items), items=list(items[offset : offset + limit]))


class Brief(Frozen):
    """A story in a list. `show` gives the rest."""

    id: str | None
    title: str
    status: Status | None
    points: Number | None
    epic: str | None
    plan: str | None
    owners: tuple[str, ...]

    @classmethod
    def of(cls, story: Story) -> Self:
        return cls(**story.model_dump(include=set(cls.model_fields)) | {"title": shorten(story.title, _LONGEST_TITLE)})


class Shown(Brief):
    """`text` is the story's Markdown, and `blocks` names what waits for it."""

    file: str
    line: int
    depends_on: tuple[str, ...]
    blocks: Page[str]
    text: str


class Standing(Frozen):
    total: Progress
    epics: Page[Progress]
    plans: Page[Progress]


class Next(Frozen):
    ready: Page[Brief]
    blocked: Page[Waiting]


class Claimed(Frozen):
    """`story` is null if nothing is ready."""

    story: Brief | None


class Evidence(Frozen):
    """What stands behind the stories that a patch has finished."""

    proof: Literal["verified", "unproven", "unchecked"]
    meaning: str
    checks: tuple[str, ...] = ()
    doubts: Page[str] = Page[str](total=0, items=[])

    @classmethod
    def of(cls, verification: Verification | None) -> Self:
        if not verification:
            return cls(proof="unchecked", meaning=_MEANINGS["unchecked"])
        proof = verification.proof
        state: Literal["verified", "unproven"] = "verified" if proof and proof.state == "verified" else "unproven"
        checks = tuple(each.run for each in verification.plan.contract.criteria if each.run)
        return cls(proof=state, meaning=_MEANINGS[state], checks=checks, doubts=_doubts(verification))


class Patched(Frozen):
    """`finishes` names the stories that become done. `evidence` is there once such a patch is saved."""

    changed: bool
    saved: bool
    diff: str
    outcomes: Page[str]
    notices: Page[str]
    finishes: Page[str]
    evidence: Evidence | None

    @classmethod
    def of(cls, checked: Checked, saving: bool) -> Self:
        rewrite, changed = checked.rewrite, bool(checked.rewrite.changed_files)
        return cls(
            changed=changed,
            saved=changed and saving,
            diff=cut(rewrite.readable_diff),
            outcomes=Page[str].of([each.says for each in rewrite.outcomes]),
            notices=Page[str].of(rewrite.notices),
            finishes=Page[str].of(checked.finished),
            evidence=Evidence.of(checked.verification) if saving and checked.finished else None,
        )


class Verified(Frozen):
    """`receipts` is the folder that has every result in full."""

    verdict: Verdict
    proof: ProofState | None
    doubts: Page[str]
    receipts: str

    @classmethod
    def of(cls, verification: Verification) -> Self:
        state = verification.proof.state if verification.proof else None
        doubts = _doubts(verification)
        return cls(verdict=verification.verdict, proof=state, doubts=doubts, receipts=verification.receipts)


def _doubts(verification: Verification) -> Page[str]:
    doubts = (*verification.reasons, *(verification.proof.doubts if verification.proof else ()))
    return Page[str].of(list(dict.fromkeys(doubts)))


def cut(text: str) -> str:
    left_out = len(text) - _LONGEST_TEXT
    return f"{text[:_LONGEST_TEXT]}\n[{left_out} more characters]" if left_out > 0 else text
