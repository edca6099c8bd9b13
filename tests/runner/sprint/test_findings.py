"""Two reviewers' findings are one only if they are one fault, and no word of either is lost."""

import json
from pathlib import Path

import pytest

from grammar.execution.reports import ReviewReport
from runner.sprint.machine.review_findings import merge_reviews

# Each is a title, a symptom and a reproduction. Those in one list are one fault.
FAULTS = [
    [
        ("Accented letters are dropped", "A title loses every letter with an accent.", "slugify('Café') gives caf"),
        ("slugify strips diacritics", "Characters such as é vanish from the slug.", "slugify('Café au lait')"),
    ],
    [
        ("An empty title gives an empty slug", "The page gets the address /.", "slugify('') returns ''"),
        ("Blank titles are not refused", "A blank title yields an empty slug, so the link is broken.", "slugify(' ')"),
    ],
    [("None crashes slugify", "AttributeError in place of a clear message.", "slugify(None)")],
    [("Slugs have no length limit", "A long title makes a file name too long to save.", "slugify('a' * 999)")],
    [("Digits are dropped", "A title loses its numbers.", "slugify('Top 10') gives top")],
    [
        ("Division by zero on an empty list", "average([]) raises ZeroDivisionError.", "Call average([])"),
        ("average crashes when there are no items", "An empty list raises ZeroDivisionError.", "average([])"),
    ],
    [
        ("Negative quantities are accepted", "The total goes below zero.", "add('pen', -3), then total()"),
        ("add does not validate the quantity", "A negative quantity lowers the total.", "add('cup', -1)"),
    ],
    [("Prices are rounded too early", "The total is a cent off.", "add('pen', 3) at 0.335, then total()")],
    [("The password is logged", "It stands in the log in plain text.", "Log in, and read app.log")],
    [("The token is logged", "It stands in the log in plain text.", "Log in, and read app.log")],
    [
        ("SQL injection in the search", "A quote in the query changes the SQL.", "Search for ' OR 1=1 --"),
        ("The query is put into SQL unescaped", "A search can inject SQL and read all rows.", 'search("\' OR 1=1")'),
    ],
]


def finding(texts, line=5, **more):
    words = dict(zip(("title", "symptom", "reproduction"), texts, strict=True))
    return {"severity": "Minor", "file": "slugs.py", "line": line, **words, **more}


def merged(*reviews):
    return merge_reviews([ReviewReport(summary="Read", findings=findings) for findings in reviews])


@pytest.mark.parametrize("wordings", [each for each in FAULTS if each[1:]], ids=lambda each: each[0][0])
def test_one_fault_in_other_words_and_at_other_lines_is_one_finding_with_both_texts(wordings):
    first, second = wordings
    (one,) = merged([finding(first)], [finding(second, line=40, severity="Critical")])
    assert (one.confidence, one.severity, one.title) == ("high", "Critical", second[0])
    assert all(text in one.also for text in first)


def test_unrelated_faults_at_one_line_stay_apart():
    wordings = [(number, texts) for number, fault in enumerate(FAULTS) for texts in fault]
    pairs = [(one, other) for first, one in wordings for second, other in wordings if first != second]
    assert [(one[0], other[0]) for one, other in pairs if len(merged([finding(one)], [finding(other)])) < 2] == []


def test_the_same_words_about_two_files_are_two_faults():
    assert len(merged([finding(FAULTS[2][0])], [finding(FAULTS[2][0], file="unique.py")])) == 2


def test_each_finding_is_written_back_with_a_short_title_criteria_and_its_checks(example):
    long_title = ("Slugs have no length limit, " * 9, *FAULTS[3][0][1:])
    findings = {
        "review": [finding(FAULTS[0][0], check="grep -q NFKD slugs.py"), finding(long_title, line=6)],
        "second_review": [finding(FAULTS[0][1], line=1, check="echo `date` | false"), finding(FAULTS[2][0], line=6)],
    }
    example.skip_to("G2")
    example.agent(after=f"if stage == 'REVIEW': report['findings'] = {findings}[brief['role']]")
    example.to("G3")
    example.finish("replan")

    joined, *others = [each for each in json.loads(example("compile", "--json"))["stories"] if each["epic"] == "E1b"]
    assert [len(each["title"]) <= 80 for each in others] == [True, True]
    assert joined["criteria"] == [
        "No longer so: A title loses every letter with an accent.",
        "No longer so: Characters such as é vanish from the slug.",
        "`grep -q NFKD slugs.py` passes",
        "`` echo `date` | false `` passes",
    ]
    for record in ("backlog.md", "docs/sprints/s1/decisions.md"):
        assert all(texts[0] in Path(record).read_text() for texts in (*FAULTS[0], *FAULTS[2]))
    assert "No problems" in example("lint")
