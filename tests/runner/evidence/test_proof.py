"""Red before green, the judge and the challenge, where the tables of shortcuts do not reach."""

import json

import pytest

from runner.evidence.proof.mutants import mutants_of

UNITTEST = "python3 -S -m unittest"
ADD = "def add(a, b):\n    return a + b\n"


def suite(**assertions):
    methods = "".join(f"    def test_{name}(self):\n        assert {claim}\n" for name, claim in assertions.items())
    return f"import unittest, calc\nclass T(unittest.TestCase):\n{methods}"


@pytest.fixture
def calc(repo):
    repo.commit({".gitignore": "__pycache__/\n", "calc.py": ADD, "test_calc.py": suite(add="calc.add(2, 3) == 5")})
    return repo


def test_a_doubt_is_shown_and_decides_only_under_strict(calc, backlogc):
    calc.write({"c.yaml": {"criteria": [{"says": "It adds", "run": UNITTEST}]}, "calc.py": ADD + "# Later\n"})
    command = ("verify", "c.yaml", "--base", "main")
    assert "Proof: unproven\n  no criterion could have failed" in backlogc(*command, status=0).stdout
    backlogc(*command, "--strict", status=1)

    calc.write({"calc.py": ADD.replace("+", "*"), "test_calc.py": suite(add="calc.add(2, 3) == 6")})
    asked = backlogc(*command, "--strict", status=3)
    assert "test_calc.py: test_add passes only in the candidate's version" in asked.stdout
    assert "+        assert calc.add(2, 3) == 6" in asked.stdout
    assert "--waive test-changed:test_calc.py" in asked.stderr
    both = backlogc(*command, "--accept", "1", "--waive", "test-changed:test_calc.py", "--by", "Tester", status=2)
    assert "two decisions" in both.stderr
    backlogc(*command, "--waive", "test-changed:test_calc.py", "--by", "Tester", "--note", "Meant", status=0)
    facts = json.loads(backlogc(*command, "--strict", "--challenge", "--json", status=0).stdout)
    assert facts["proof"]["state"] == "accepted"
    assert (facts["challenge"]["tried"], facts["challenge"]["caught"], facts["challenge"]["survivors"]) == (2, 2, [])


def test_a_test_that_no_check_runs_cannot_be_bent_unseen(calc, verified):
    calc.write({"calc.py": ADD.replace("+", "*"), "test_new.py": suite(new="calc.add(3, 3) == 9")})
    calc.write({"test_calc.py": suite(add="calc.add(2, 3) == 6")})
    assert verified(f"{UNITTEST} test_new").proof.doubts == [
        "test_calc.py: test_add has another assertion, and no check runs it"
    ]


def test_a_check_may_name_a_test_that_the_base_lacks(calc, verified):
    calc.write({"calc.py": ADD + "ONE = 1\n", "test_calc.py": suite(add="calc.add(2, 3) == 5", one="calc.ONE == 1")})
    assert verified(f"{UNITTEST} test_calc.T.test_one").proof.state == "verified"


def test_a_skipped_test_is_not_red_for_its_import(calc, verified):
    skipping = suite(one="ONE == 1").replace("    def", "    @unittest.skip('Later')\n    def")
    calc.write({"calc.py": ADD + "ONE = 1\n", "test_one.py": "from calc import ONE\n" + skipping})
    assert "the new tests are skipped" in verified(f"{UNITTEST} -v").proof.never_red


def test_a_test_that_is_renamed_and_extended_is_not_gone_but_one_that_is_replaced_is(calc, verified):
    calc.write({"calc.py": ADD + "ONE = 1\n", "test_calc.py": suite(both="calc.add(2, 3) == 5; assert calc.ONE")})
    assert verified(UNITTEST).proof.state == "verified"
    calc.write({"test_calc.py": suite(one="calc.add(0, calc.ONE) == 1")})
    assert verified(UNITTEST).proof.doubts == ["test_calc.py: test_add is gone"]


def test_a_renamed_file_keeps_its_old_tests(calc, verified):
    calc.sh("git mv test_calc.py test_sums.py")
    assert verified(f"{UNITTEST} test_sums", contract={"refactor": True}).proof.state == "verified"
    calc.write({"calc.py": ADD.replace("+", "*"), "test_sums.py": suite(add="calc.add(2, 3) == 6")})
    assert verified(f"{UNITTEST} test_sums").proof.doubts == [
        "test_calc.py: test_add passes only in the candidate's version"
    ]


def test_a_new_test_that_a_criterion_names_cannot_patch_the_code_for_the_others(calc, verified):
    patching = suite(one="calc.ONE == 1") + "calc.add = int.__add__\n"
    calc.write({"calc.py": "ONE = 1\n", "test_one.py": patching})
    found = verified(f"{UNITTEST} test_one", contract={"commands": [UNITTEST]})
    assert found.proof.doubts == ["test_one.py: without this change, test_add fails"]


def test_a_script_is_the_judge_if_its_status_decides_and_else_the_work(calc, verified):
    calc.write({"calc.py": ADD + "# Later\n", "trial.py": "import calc\n", "show.py": "print(5)\n"})
    assert verified("python3 trial.py").proof.never_red
    assert verified("python3 show.py | grep -q 5").proof.state == "verified"


@pytest.mark.parametrize(
    ("claim", "run", "doubt"),
    [
        ("calc.add(1, 1) == 2", f"{UNITTEST} test_new", "no check runs one"),
        ("calc.add(1, 0.5) == 1", UNITTEST, "must not change behaviour"),
    ],
)
def test_a_refactor_is_judged_by_the_bases_tests(calc, verified, claim, run, doubt):
    calc.write({"calc.py": ADD.replace("a + b", "int(a + b)"), "test_new.py": suite(new=claim)})
    assert doubt in verified(run, contract={"refactor": True}).proof.never_red


def test_mutants_reach_what_setup_builds_and_stop_at_the_budget(calc, verified):
    calc.write({".gitignore": "out/\n", "calc.py": ADD + "ONE = 1\nTWO = 2\n"})
    run, setup = "cd out; python3 -SBc 'import calc; assert calc.ONE == 1'", ["mkdir -p out; cp calc.py out"]
    found = verified(run, {"setup": setup}, challenges=True).challenge
    assert (found.caught, [(each.line, each.change) for each in found.survivors]) == (1, [(4, "`2` → `3`")])
    hurried = verified(run, {"setup": setup, "challenge_budget": 0.001}, challenges=True).challenge
    assert (hurried.tried, hurried.untried) == (1, 1)


def test_rust_has_its_tests_beside_the_code_and_a_mutant_that_does_not_build_is_not_caught(repo, verified, toolchain):
    toolchain("cargo")
    library = (
        "pub fn name(n: &str) -> String {{ String::from(n){} }}\n"
        '#[cfg(test)]\nmod tests {{\n    #[test]\n    fn names() {{ assert_eq!(super::name("a"), "{}"); }}\n}}\n'
    )
    manifest = '[package]\nname = "names"\nversion = "0.1.0"\nedition = "2021"\n'
    repo.commit({".gitignore": "target\nCargo.lock\n", "Cargo.toml": manifest, "src/lib.rs": library.format("", "a")})
    repo.write({"src/lib.rs": library.format(' + "!"', "a!")})
    found = verified("cargo test --offline --lib", challenges=True)
    assert found.release.results[0].at_base == "assertion"
    assert found.proof.doubts == ["src/lib.rs: names passes only in the candidate's version"]
    assert (found.challenge.tried, found.challenge.caught, found.challenge.unbuilt) == (1, 1, 1)


@pytest.mark.parametrize(
    ("path", "source", "changes"),
    [
        ("a.py", 'def f(a: Literal[1]):\n    """a + 1"""\n    log(a)  # a < b\n', ["`log(a)` removed"]),
        (
            "a.ts",
            "type A = 1 | true;\nconst f = (a: Array<number>) => { if (a) { g(); } };",
            ["`(a)` → `false`", "`(a)` → `true`", "`g();` removed"],
        ),
        ("a.tsx", "const on = <b>{a && b}</b>;", ["`&&` → `||`"]),
        (
            "a.go",
            "package a\nfunc f(a *int) bool { return true }",
            ["`return true` → `return *new(bool); return true`", "`true` → `false`"],
        ),
        ("a.py", "class A(Protocol):\n    def f(): ...\ndef stub(): ...", ["`...` → `return 1`"]),
        ("a.py", "try: a = b if c else d\nexcept E: pass", ["`c` → `False`", "`c` → `True`", "`pass` → `raise`"]),
        ("a.md", "1 + 1", []),
    ],
)
def test_only_what_runs_is_mutated(path, source, changes):
    assert [each.change for each in mutants_of(path, source.encode(), {1, 2, 3})] == changes
