import pytest

from runner.evidence.test_output import count_tests, plain


@pytest.mark.parametrize(
    ("closing", "counts"),
    [
        ("===== 3 passed, 1 skipped in 0.12s =====", (3, 0, 1)),
        ("2 deselected in 0.01s", (0, 0, 0)),
        ("no tests ran in 0.01s", (0, 0, 0)),
        ("Ran 4 tests in 0.001s\n\nOK (skipped=4)", (0, 0, 4)),
        ("Ran 4 tests in 0.001s\n\nFAILED (failures=1, errors=1)", (2, 2, 0)),
        ("test result: ok. 2 passed; 0 failed; 1 ignored\n\ntest result: ok. 0 passed; 0 failed; 0 ignored", (2, 0, 1)),
        ("# tests 1\n# suites 0\n# pass 0\n# fail 0\n# cancelled 0\n# skipped 1", (0, 0, 1)),
        ("Tests:       1 skipped, 2 passed, 3 total", (2, 0, 1)),
        ("Tests:       2 skipped, 2 total", (0, 0, 2)),
        ("No tests found, exiting with code 0", (0, 0, 0)),
        ("\x1b[32m  0 passing\x1b[0m (2ms)\n  3 pending", (0, 0, 3)),
        ("5 examples, 0 failures, 2 pending", (3, 0, 2)),
        ("[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 1", (2, 0, 1)),
        ("Passed!  - Failed:     0, Passed:     7, Skipped:     0, Total:     7", (7, 0, 0)),
        ("ok  \tapp/a\t0.002s [no tests to run]\n?   \tapp/b\t[no test files]", (0, 0, 0)),
        ("ok  \tapp/a\t0.002s\n?   \tapp/b\t[no test files]", (1, 0, 0)),
        ("--- PASS: TestA (0.00s)\n    --- SKIP: TestA/x (0.00s)\nok  \tapp\t0.002s", (0, 0, 1)),
        ('{"Time":"0","Action":"output","Output":"ok  \\tapp\\t0.002s [no tests to run]\\n"}', (0, 0, 0)),
        ("\tapp\t\tcoverage: 0.0% of statements", (0, 0, 0)),
        ("      Tests  2 expected fail (2)", (0, 0, 2)),
        ("      Tests  1 passed | 1 expected fail (2)", (1, 0, 1)),
        ("[INFO] No tests to run.", (0, 0, 0)),
        ("[INFO] Tests are skipped.", (0, 0, 0)),
        ("[INFO] No tests to run.\n[INFO] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0", (1, 0, 0)),
        ("No test matches the given testcase filter `Name=x` in /a.dll", (0, 0, 0)),
        (f"s.\n{'-' * 70}\nRan 1 test in 0.000s\n\nOK (skipped=1)", (1, 0, 1)),
        (f"s\n{'-' * 70}\nRan 1 test in 0.000s\n\nOK (skipped=1)", (0, 0, 1)),
        ("4 passed, 1 failed", (4, 1, 0)),
        ("Built 3 targets", None),
    ],
)
def test_closing_lines(tmp_path, closing, counts):
    found = count_tests(plain(f"starting\n{closing}\n"), tmp_path / "absent.xml", tmp_path)
    assert (found and (found.passed, found.failed, found.skipped)) == counts


def test_junit_xml_outranks_what_is_printed(tmp_path):
    report = tmp_path / "junit.xml"
    cases = '<testcase name="a"/><testcase name="b"><failure/></testcase><testcase name="c"><skipped/></testcase>'
    report.write_text(f"<testsuite>{cases}</testsuite>")
    found = count_tests("9 passed, 0 failed\n", report, tmp_path)
    assert (found.passed, found.failed, found.skipped) == (1, 1, 1)
