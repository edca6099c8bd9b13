"""A script fails where a person who reads it would say that it has."""

import subprocess

import pytest

from runner.system.scripts import strict_shell

FAILING = [
    "false\ntrue",
    "false; true",
    'false; echo "status $?"',
    "bash -c 'false |& cat'",
    "! true\ntrue",
    "false && true\ntrue",
    "test -f absent && test -d .\necho done",
    "cd absent && echo built\ntrue",
    "for n in 1 2; do test $n = 2; done",
    "for n in 1 2; do ! test $n = 1; done",
    "if true; then false; true; fi",
    "check() { false; true; }\ncheck",
    "out=$(false)\ntrue",
    "out=$(false | cat)\ntrue",
    "false | tail -3",
    "no-such-program 2>&1 | tee log | tail -3 >end",
    "true && false 2>&1 | cat",
    "false | cat && true",
    "(false; true) | cat",
    "{ echo a; exit 3; } | sed s/a/b/ | sort",
    "(echo a; false) | grep -v noise",
    "(echo a; sleep 0.1; echo b; false) | head -n 1",
    "echo a | grep b | cat",
    "false |\n  # a remark\n  cat",
    "sh <<'END' 2>&1 | tail -1\nexit 1\nEND",
    "sh <<END | cat\nexit 1\nEND\ntrue",
    "if false | tee log; then true; else exit 1; fi",
    "echo é; false | cat # é",
    "sh -c 'false | cat'",
    "bash -c 'false; true'",
]
PASSING = [
    "yes | head -n 1",
    "python3 -c 'while True: print(99 * \"y\")' | head -n 1 | cat",
    "seq 100000 | sed 1q",
    "false || true\ntrue",
    "false | cat || true",
    "! false\ntrue",
    "! false | cat",
    "! echo a | grep -q b",
    "(echo oops; false) 2>&1 | grep -q oops",
    "(echo oops; false) | tail -1 | grep oops | cat",
    "(echo oops; false) | python3 -c 'assert input() == \"oops\"'",
    "echo a >want; (echo a; false) | diff - want",
    "echo noise | grep -v noise | cat",
    "sh -c 'exit 2'; test $? -eq 2",
    "sh -c 'exit 2' | cat\nstatus=$?\n[ $status = 2 ]",
    "if false | cat; then exit 1; fi",
    "while false; do :; done; until true; do :; done",
    "grep -q x /dev/null && exit 1\ntrue",
    "false && { echo bad; exit 1; }\ntrue",
    "[ -d build ] && rm -r build\ntrue",
    "for f in a b; do [ -f $f ] && cat $f; done; true",
    "n=$(grep -c x /dev/null)\ntest $n = 0",
    "n=$(grep x /dev/null | wc -l)\ntest $n = 0",
    "set +e\nfalse\ntrue",
    "false | cat &\ntrue",
    "cat <<END | wc -l >n\n! a | b\nEND\ntest $(cat n) = 1",
    "case a in a | b) true ;; *) false ;; esac",
    "test 'a | b' = \"a | b\" && test $((1 | 2)) = 3",
    "sh -c 'echo \"$0\" | cat' a | grep -qx a",
    'test "$(false; echo $?)" = 1',
]


@pytest.mark.parametrize("script", FAILING + PASSING)
def test_no_failure_is_hidden_and_no_meaning_is_lost(script, tmp_path):
    done = subprocess.run(strict_shell(script, tmp_path), stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert "yntax error" not in done.stderr
    assert (done.returncode == 0) == (script in PASSING), done.stderr
