"""Merging the three versions of one story's text: by lines, and within a line by fields."""

from itertools import pairwise, takewhile

from writer.compare.pieces import Text
from writer.merge.diff3 import clash, pick, stretches


def merge_story(base: list[Text], ours: list[Text], theirs: list[Text]) -> list[Text] | None:
    """`None` if both sides changed the same field."""
    texts = [[line.text for line in version] for version in (base, ours, theirs)]
    if not clash(*texts):
        return theirs if texts[0] == texts[1] != texts[2] else ours
    if not base or not (first := _merge_line(base[0], ours[0], theirs[0])):
        return None
    merged = [first]
    for stretch in stretches(base[1:], ours[1:], theirs[1:], key=lambda line: line.text):
        if not stretch.is_contested:
            merged += stretch.taken
        elif not stretch.base:
            merged += _both(stretch.ours, stretch.theirs)
        elif len(stretch.base) == len(stretch.ours) == len(stretch.theirs) == 1 and (
            line := _merge_line(*stretch.base, *stretch.ours, *stretch.theirs)
        ):
            merged.append(line)
        else:
            return None
    return merged


def _merge_line(base: Text, ours: Text, theirs: Text) -> Text | None:
    fields = [_fields(line) for line in (base, ours, theirs)]
    if len({len(each) for each in fields}) == 1:
        if any(clash(*(text.strip() for text in field)) for field in zip(*fields, strict=True)):
            return None
        return Text("".join(map(_merged_field, *fields)), ours.end)
    found = list(stretches(fields[0], fields[1], fields[2], key=str.strip))
    if any(each.is_contested for each in found):
        return None
    return Text("".join(part for each in found for part in each.taken), ours.end)


def _merged_field(base: str, ours: str, theirs: str) -> str:
    """A change of value outranks a change of padding."""
    if ours.strip() == theirs.strip():
        return pick(base, ours, theirs)
    return theirs if ours.strip() == base.strip() else ours


def _fields(line: Text) -> list[str]:
    cuts = sorted({0, len(line.text), *(cut for cut in line.cuts if cut < len(line.text))})
    return [line.text[start:end] for start, end in pairwise(cuts)]


def _both(ours: list[Text], theirs: list[Text]) -> list[Text]:
    """Two additions at one place. A label that both start with is written once."""
    shared = len(list(takewhile(lambda pair: pair[0].text == pair[1].text, zip(ours, theirs, strict=False))))
    is_label = any(line.text.strip() for line in ours[:shared])
    return ours + (theirs[shared:] if is_label else theirs)
