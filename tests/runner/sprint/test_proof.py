"""A sprint says `verified` only of what was seen to fail, and keeps the user's surroundings out of the work."""

from pathlib import Path

HOLLOW = """
if task == "T1":
    hollow = "import unittest\\nclass T(unittest.TestCase):\\n    def test_it(self): pass\\n"
    Path("tests/test_slugify.py").write_text(hollow)
"""


def proofs(example):
    return [story["proof"] for story in example.facts()["stories"]]


def test_an_unproven_task_goes_back_once_for_free_and_only_a_person_accepts_it(example, git):
    example.configure(attempts=1)
    example.agent(after=HOLLOW)
    shown = example.to("G3")
    assert [verdict for _, verdict in example.verdicts("EXECUTE")] == ["rejected", "accepted", "accepted"]
    assert "no criterion could have failed" in example.prompts("EXECUTE")[1]
    assert "no criterion could have failed" in example.prompts("REVIEW")[0]
    assert "SL-001: no criterion could have failed" in shown
    assert proofs(example) == ["unproven", "verified"]
    example.finish()
    assert proofs(example) == ["accepted", "verified"]
    assert "Verified: SL-002\nAccepted: SL-001" in git("log", "-1", "--format=%B")
    assert "## Accepted by Tester, without proof" in Path("docs/sprints/s1/decisions.md").read_text()


def test_a_later_task_may_not_weaken_what_verified_an_earlier_one(example):
    example.configure(checks=[])
    example.agent(
        after="""
        if stage == "PLAN":
            report["tasks"][1]["contract"]["scope"] = ["**"]
        if task == "T2" and once("bent"):
            for name, old, new in (("slugs.py", '"-"', '"_"'), ("tests/test_slugify.py", "o-w", "o_w")):
                Path(name).write_text(Path(name).read_text().replace(old, new))
        """
    )
    shown = example.to("G3")
    assert "test_words passes only in the candidate's version" in example.prompts("EXECUTE")[2]
    assert '+        self.assertEqual(slugify("  Hello, World! "), "hello_world")' in shown
    assert proofs(example) == ["unproven", "unproven"]


def test_reviewers_see_the_survivors_and_their_checks_are_run(example):
    example.commit({".gitignore": "__pycache__/\n.env\n"})
    Path(".env").write_text("KEY=open-sesame\n")
    example.configure(challenge=True, copy=[".env"], checks=["grep KEY .env"])
    example.agent(
        after="""
        assert Path(".env").exists()
        if stage == "PLAN":
            report["tasks"][0]["contract"] |= {"scope": ["**"], "changes_tests": ["tests/old_*"]}
        if task == "T1":
            Path("slugs.py").write_text(Path("slugs.py").read_text() + "LONGEST = 80\\n")
            subprocess.run(["git", "add", "--force", ".env"], check=True)
        if brief["role"] == "review":
            checks = enumerate(["python3 -c 'import slugs; assert slugs.slugify(chr(233))'", "true", "no-such"], 1)
            found = report["findings"][0]
            report["findings"] = [found | {"check": run, "title": run, "line": 5 * n} for n, run in checks]
        """
    )
    assert "changes tests  tests/old_*" in example.to("G2", "--story", "SL-001")
    example("gate", "G2", "approve")
    shown = example("run", "s1", status=3)
    assert "`80` → `81`" in example.prompts("REVIEW")[0]
    assert "survived  slugs.py:6  `80` → `81`" in shown
    assert "Not reproduced by: $ true" in shown
    assert [each["reproduced"] for each in example.facts()["findings"]] == [True, False, False]
    assert example.git("log", "--all", "--", ".env") == ""
    kept = [*Path(".backlogc/sprints").rglob("*"), *Path(".backlogc/receipts").rglob("*")]
    assert not [path for path in kept if path.is_file() and b"open-sesame" in path.read_bytes()]
