"""`verify` on real repositories. Each fault stands beside a twin that rightly passes."""

import json
import os
from hashlib import sha256
from pathlib import Path

import psutil
import pytest

from grammar.execution.contract import Contract
from grammar.settings import Settings
from runner.evidence.terms import Terms
from runner.evidence.verify import verify
from runner.system.git import Git
from tests.conftest import ROOT

HOLDS = {"says": "The cart is there", "run": "test -f src/cart.py"}
# Put together here, so that this file holds no secret itself.
TOKEN = "ghp" + "_" + "k3Jd82hSl0aPq9XzM4vB7nC1eR5tY6uI2oWf"


@pytest.fixture
def check(repo):
    base = repo.commit(
        {
            ".gitignore": "*.local\n",
            "src/cart.py": "total = 1\n",
            "docs/a.md": "a\n",
            "old.py": "old = True\n",
            "schema.py": "# @generated\nx = 1\n",
            "tests/test_cart.py": "def test_one():\n    assert 1\n\ndef test_two():\n    assert 2\n",
        }
    )

    def run(script="", setup=(), **contract):
        repo.sh(script)
        terms = Terms(Contract.model_validate({"criteria": [HOLDS]} | contract), base, Settings(setup=setup))
        return verify(Git.at(Path.cwd()), terms, lambda step: None)

    return run


@pytest.mark.parametrize(
    ("deliverable", "fault", "reason", "mend"),
    [
        ({"path": "old.py"}, "rm old.py", "was deleted", "git checkout -q old.py"),
        ({"path": "old.py"}, "git mv old.py new.py", "renamed away", "git mv new.py old.py"),
        ({"path": "docs/"}, "rm docs/a.md", "was deleted", "echo b >docs/b.md"),
        ({"path": "docs/*.md"}, "mv docs/a.md docs/a.txt", "renamed away", "echo b >docs/b.md"),
        ({"path": "x"}, "mkdir x; echo 1 >x/y", "is a folder", "rm -r x; echo 1 >x"),
        ({"path": "x", "type": "folder"}, "echo 1 >x", "is a file", "rm x; mkdir x; echo 1 >x/y"),
        ({"path": "x"}, "ln -s gone x", "dangling", "echo 1 >gone"),
        ({"path": "x"}, "ln -s /etc/passwd x", "leaves the repository", "ln -sf old.py x"),
        ({"path": "src/x"}, "ln -s ../../y src/x", "leaves the repository", "ln -sf ../old.py src/x"),
        ({"path": "x"}, "echo 1 >y.local; ln -s y.local x", "dangling", "git add -f y.local"),
        ({"path": "x.local"}, "echo 1 >x.local", "is ignored", "git add -f x.local"),
        ({"path": "x", "non_empty": True}, "touch x", "is empty", "echo 1 >x"),
        ({"path": "x", "sha256": sha256(b"1\n").hexdigest()}, "echo 2 >x", "SHA-256", "echo 1 >x"),
        ({"path": "src/[id].tsx"}, "echo 1 >src/i.tsx", "does not exist", "echo 1 >'src/[id].tsx'"),
        ({"path": "old.py", "kind": "must-change"}, "touch old.py", "untouched", "echo 1 >>old.py"),
        ({"path": "old.py", "kind": "must-change"}, "rm old.py", "was deleted", "echo 1 >old.py"),
        ({"path": "old.py", "kind": "must-change"}, "chmod +x old.py", "only in mode", "echo 1 >>old.py"),
        ({"path": "old.py", "kind": "must-delete"}, "git rm -q --cached old.py", "still exists", "rm old.py"),
        ({"path": "x", "kind": "generated", "run": "cp old.py x"}, "echo 1 >x", "gives another", "cp old.py x"),
        ({"path": "x", "kind": "generated", "run": "sh gen"}, "touch x gen", "did not write", "echo touch x >gen"),
        ({"path": "x", "kind": "generated", "validate": "grep -q ok x"}, "echo no >x", "status 1", "echo ok >x"),
    ],
)
def test_a_deliverable_is_judged_by_its_final_state(check, deliverable, fault, reason, mend):
    broken = check(fault, deliverables=[deliverable])
    assert broken.verdict == "fail"
    assert reason in broken.reasons[0]
    assert check(mend, deliverables=[deliverable]).verdict == "pass"


def test_a_name_that_is_not_utf_8_can_be_reported_and_waived(repo, backlogc):
    name, person = os.fsdecode(b"caf\xe9.txt"), os.fsdecode(b"Ren\xe9")
    base = repo.commit({"src/cart.py": "", "contract.json": {"criteria": [HOLDS], "scope": ["src/"]}})
    repo.write({name: "new\n"})
    command = ("verify", "contract.json", "--base", base, "--json")
    assert json.loads(backlogc(*command, status=1).stdout)["reasons"] == [
        "caf\ufffd.txt: changed, and is outside the scope"
    ]
    backlogc(*command, "--waive", f"out-of-scope:{name}", "--by", person, "--note", person, status=0)
    assert json.loads(backlogc(*command, status=0).stdout)["tree"]["findings"][0]["waived"] == "Ren\ufffd (Ren\ufffd)"


def test_a_promise_that_is_merged_in_from_a_list_holds(repo, backlogc):
    contract = """
    deliverables:
      - &changed {path: a.txt, kind: must-change}
      - {<<: [*changed], path: b.txt}
    criteria: [{says: A is new, run: grep -q new a.txt}]
    """
    base = repo.commit({"a.txt": "old\n", "b.txt": "old\n", "contract.yaml": contract})
    repo.write({"a.txt": "new\n"})
    failed = backlogc("verify", "contract.yaml", "--base", base, "--json", status=1)
    assert json.loads(failed.stdout)["reasons"] == ["b.txt: is untouched since the base"]
    repo.write({"b.txt": "new\n"})
    backlogc("verify", "contract.yaml", "--base", base, status=0)


def test_deleting_what_never_existed_shows_nothing(check):
    assert "did not exist" in check(deliverables=[{"path": "never.py", "kind": "must-delete"}]).reasons[0]


def test_the_tree_receipt_has_every_kind_of_change_and_the_repository_is_left_alone(check, repo, git):
    repo.commit({"committed.py": "1\n"})
    repo.sh("echo 2 >staged.py; git add staged.py; echo 3 >>src/cart.py; echo 4 >'né w.py'; rm docs/a.md")
    repo.sh("git mv old.py moved.py; chmod +x schema.py")

    def state():
        return Path(".git/index").read_bytes(), git("for-each-ref"), git("worktree", "list"), git("stash", "list")

    before = state()
    changes = {each.path: (each.change, *each.where) for each in check().tree.changes}
    assert state() == before
    assert changes == {
        "committed.py": ("added", "committed"),
        "staged.py": ("added", "staged"),
        "src/cart.py": ("modified", "unstaged"),
        "né w.py": ("added", "untracked"),
        "docs/a.md": ("deleted", "unstaged"),
        "moved.py": ("renamed", "staged"),
        "schema.py": ("mode", "unstaged"),
    }


def test_any_change_gives_another_seal(check):
    scripts = ["", "echo 1 >new", "git add new", "git commit -qm new", "rm new", "chmod +x old.py"]
    scripts += ["git update-index --assume-unchanged src/cart.py", "echo 2 >>src/cart.py"]
    seals = [check(script).seal for script in scripts] + [check(commands=["true"]).seal]
    assert len(set(seals)) == len(seals)
    assert check("echo 1 >x.local").seal == seals[-2]


def test_git_settings_change_nothing(check, git):
    plain = check("echo 1 >é.py; echo 2 >>src/cart.py", commands=["test $(wc -c <old.py) = 11"])
    settings = {"color.ui": "always", "core.quotePath": "true", "diff.external": "false", "core.autocrlf": "true"}
    for name, value in (settings | {"status.showUntrackedFiles": "no", "diff.renames": "false"}).items():
        git("config", "--global", name, value)
    again = check(commands=["test $(wc -c <old.py) = 11"])
    assert (again.verdict, again.seal, again.tree) == ("pass", plain.seal, plain.tree)


def test_a_change_while_the_checks_run_voids_them(check):
    assert "void" in check(commands=[f"cd {Path.cwd().parent}; echo 1 >>{Path.cwd().name}/old.py"]).reasons[0]
    assert "void" in check(commands=["echo 1 >>old.py"]).reasons[0]
    assert check(commands=["echo 1 >build.log"]).verdict == "pass"


def test_an_ignored_file_cannot_make_a_check_pass_but_setup_can(check):
    assert check("echo 1 >key.local", commands=["test -f key.local"]).verdict == "fail"
    assert check(setup=["echo 1 >key.local"], commands=["test -f key.local"]).verdict == "pass"
    assert "no check was run" in check(setup=["false"]).reasons[0]


def test_a_deadline_ends_the_whole_tree(check, tmp_path_factory):
    pids = tmp_path_factory.mktemp("pids") / "pids"
    command = f"(setsid sleep 60 & echo $! >>{pids}); sleep 60 & echo $! >>{pids}; wait"
    assert "deadline" in check(commands=[command], deadline=1).reasons[0]
    assert [psutil.pid_exists(int(pid)) for pid in pids.read_text().split()] == [False, False]


@pytest.mark.parametrize(
    "criteria",
    [
        [],
        [{"says": "<what must be true>", "run": "true"}],
        [{"says": "It works", "run": "pytest <test file>"}],
        [{"says": "It reads well", "review": "TODO"}],
        [{"says": "It works", "run": "pytest -q -k nothing >/dev/null || true"}],
        [{"says": "It works", "run": "python3 -m unittest discover -s docs"}],
        [{"says": "No link is dead", "run": "echo 'Checked 0 files'"}],
    ],
)
def test_a_check_that_cannot_fail_is_no_pass(check, criteria):
    result = check(criteria=criteria)
    assert result.verdict == "fail"
    assert "nothing was checked" in result.reasons[0]


def test_skipping_every_test_is_no_pass_and_the_record_keeps_the_run(check):
    criteria = [{"says": "Todo items add up", "run": "pytest -q"}]
    passing = check(criteria=criteria)
    assert passing.verdict == "pass"
    assert passing.release.results[0].remarks == ("proves nothing new: it passes at the base too",)

    skipping = check("sed -i '1i import pytest; pytestmark = pytest.mark.skip' tests/test_cart.py", criteria=criteria)
    assert "every test was skipped" in skipping.reasons[0]
    (run,) = json.loads(Path(skipping.receipts, "release.json").read_text())["results"][0]["runs"]
    assert (run["command"], run["exit_status"], "2 skipped" in run["output"]) == ("pytest -q", 0, True)


PROPERTY = """
from hypothesis import given, settings, strategies as st
@settings(max_examples={examples}, derandomize=True)
@given(st.integers())
def test_never(number):
    assert {claim}
"""


@pytest.mark.parametrize(
    ("test", "run", "verdict", "reason"),
    [
        ("def test_never_collides():\n    assert 1\n", "pytest -q p.py", "fail", "no generator was seen"),
        (PROPERTY.format(examples=5, claim="True"), "pytest -q p.py", "fail", "tried 5 inputs"),
        (PROPERTY.format(examples=100, claim="number < 7"), "pytest -q p.py", "fail", "test_never(number=7)"),
        (PROPERTY.format(examples=100, claim="True"), "pytest -q p.py", "pass", "tried 100 inputs"),
        (PROPERTY.format(examples=100, claim="True") + "test_never()", "python3 -W error p.py", "pass", "tried 100"),
        (PROPERTY.format(examples=100, claim="True"), "pytest -W error -p no:junitxml p.py", "pass", "tried 100"),
        ("print('\\x1b[22m    s_test.go:3: backlogc: searched 500 inputs')", "python3 p.py", "pass", "as reported"),
    ],
    ids=["named", "too few", "counterexample", "statistics", "observability", "without XML", "printed"],
)
def test_a_property_needs_a_generator_that_was_seen(check, repo, test, run, verdict, reason):
    repo.write({"p.py": test})
    (result,) = check(criteria=[{"says": "It never fails", "run": run, "property": True}]).release.results
    assert (result.verdict, result.level) == (verdict, "searched" if verdict == "pass" else None)
    assert reason in result.reason


def test_the_collision_example_is_green_on_examples_and_red_on_search(backlogc, repo):
    repo.sh(f"{ROOT}/examples/collision/setup.sh project")
    os.chdir("project")
    shown = backlogc("verify", "contract.yaml", "--base", "main", status=1).stdout
    assert "sampled, not searched" in shown
    assert "counterexample: aa/ and aa\\ both give aa_.mp3" in shown

    repo.write({"paths.py": "from urllib.parse import quote\ndef derive_path(item):\n    return quote(item, '')\n"})
    assert (
        "125 inputs, as reported by the test itself"
        in backlogc("verify", "contract.yaml", "--base", "main", status=0).stdout
    )


@pytest.mark.parametrize(
    ("kind", "fault", "verdict", "twin"),
    [
        ("secret", f"echo 'token = \"{TOKEN}\"' >new.py", "fail", "echo 'token = environ[\"TOKEN\"]' >new.py"),
        ("conflict-marker", "printf '<<<<<<< a\\n1\\n=======\\n' >new.py", "fail", "printf 'A\\n=======\\n' >new.py"),
        ("out-of-scope", "echo 1 >docs/b.md", "fail", "mv docs/b.md src/b.md"),
        ("out-of-scope", "mv docs/a.md src/a.md", "fail", "cp src/a.md docs/a.md"),
        ("debug-output", "echo 'breakpoint()' >new.py", "pass", "echo 'footprint()' >new.py"),
        ("debug-output", "echo 'print(n)' >new.py", "pass", "echo 'print(f\"backlogc: searched {n} inputs\")' >new.py"),
        ("dependencies", "echo left-pad >src/requirements.txt", "pass", "mv src/requirements.txt src/notes.txt"),
        ("generated-file", "echo 'y = 2' >>schema.py", "pass", "git checkout -q schema.py"),
        ("test-deleted", "sed -i 3,5d tests/test_cart.py", "pass", "echo 'def test_two(): 2' >tests/test_b.py"),
        ("test-skipped", "sed -i '1i @pytest.mark.skip' tests/test_cart.py", "pass", "git checkout -q tests"),
    ],
)
def test_the_whole_diff_is_reviewed(check, kind, fault, verdict, twin):
    scope = ["*.py", "src/**", "tests/"]
    found = check(fault, scope=scope)
    assert ([finding.kind for finding in found.tree.findings], found.verdict) == ([kind], verdict)
    waivers = [{"finding": kind, "path": found.tree.findings[0].path, "reason": "Looked at, and meant"}]
    assert check(scope=scope, waivers=waivers).verdict == "pass"
    assert check(twin, scope=scope).tree.findings == ()


def test_a_secret_is_in_no_output_and_no_receipt(check):
    result = check(f"echo 'token = \"{TOKEN}\"' >new.py", commands=["cat new.py; false"])
    kept = result.model_dump_json() + "".join(path.read_text() for path in Path(result.receipts).iterdir())
    assert "[secret]" in kept
    assert TOKEN[4:] not in kept


def test_an_old_line_with_a_unicode_separator_is_not_taken_for_new(repo, verified):
    old = f'token = "{TOKEN}"  # One\u2028two\n'
    repo.commit({"keys.py": old})
    repo.write({"keys.py": old + "retries = 1\n"})
    assert verified("grep -q retries keys.py").tree.findings == ()


def test_a_person_accepts_one_seal_only(backlogc, check, repo):
    repo.write(
        {"c.yaml": {"criteria": [HOLDS, {"says": "It reads well", "review": "A matter of taste"}]}, "a.png": "png"}
    )
    command = ("verify", "c.yaml", "--base", "main")
    assert "--accept 2 --by NAME" in backlogc(*command, status=3).stderr
    backlogc(*command, "--accept", "1", "--by", "Tester", status=1)
    backlogc(*command, "--accept", "2", "--by", "Tester", status=1, env=os.environ | {"BACKLOGC_DISPATCH": "d1"})
    backlogc(*command, "--accept", "it reads well", "--by", "Tester", "--note", "Fine", "--attach", "a.png", status=0)

    accepted = json.loads(backlogc(*command, "--json", status=0).stdout)["release"]["results"][1]
    assert (accepted["level"], accepted["acceptance"]["by"]) == ("human", "Tester")
    repo.write({"src/cart.py": "total = 2\n"})
    backlogc(*command, status=3)


def test_a_tick_is_no_evidence(backlogc, check, repo):
    wanted = [{"path": "src/tax.py", "kind": "must-exist"}, {"path": "src/cart.py", "kind": "must-change"}]
    repo.write({"c.yaml": {"deliverables": wanted, "criteria": [HOLDS]}, "backlog.md": "- [x] S-1: Tax\n"})
    shown = backlogc("verify", "c.yaml", "--base", "main", status=1).stdout
    assert "src/tax.py: does not exist" in shown
    assert "src/cart.py: is untouched" in shown


@pytest.mark.parametrize(
    ("contract", "options", "message"),
    [
        (
            "criteria: []\nscpoe: [src]\n",
            ["--base", "main"],
            "c.yaml:2: unknown key `scpoe`\n  help: did you mean `scope`?",
        ),
        ("criteria:\n  - says: It works\n", ["--base", "main"], "c.yaml:2: criteria: a criterion needs `run`"),
        ("deliverables:\n  - path: ../x\n", ["--base", "main"], "c.yaml:2: path: `../x` is not a path inside"),
        ("criteria: []\n", ["--base", "nowhere"], "the base `nowhere` is not a commit"),
        ("criteria: []\nbase: nowhere\n", [], "c.yaml:2: the base `nowhere`"),
        ("criteria: []\n", [], "no base was given"),
    ],
)
def test_what_cannot_be_checked_is_an_error(backlogc, check, repo, contract, options, message):
    repo.write({"c.yaml": contract})
    assert message in backlogc("verify", "c.yaml", *options, status=2).stderr
    assert not Path(".backlogc").exists()
