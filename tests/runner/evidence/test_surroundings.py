"""A check runs on the candidate, whatever leads to the user's folder and however that was cloned."""

import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

from grammar.errors import BacklogError

FINDER = """
import sys, importlib.util
class Finder:
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, {file!r}) if name == "calc" else None
sys.meta_path.append(Finder)
"""


@pytest.fixture
def elsewhere(tmp_path_factory):
    return tmp_path_factory.mktemp("elsewhere")


@pytest.fixture
def site(elsewhere, monkeypatch):
    """The packages of a Python that stands first on the PATH."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", elsewhere / "venv"], check=True)
    monkeypatch.setenv("PATH", f"{elsewhere}/venv/bin:{os.environ['PATH']}")
    return next(elsewhere.glob("venv/lib/*/site-packages"))


def ran_on_each_checkout(verification):
    """The user's folder has the work, so a check that is red at the base has not read that folder."""
    return (verification.verdict, verification.release.results[-1].at_base) == ("pass", "assertion")


@pytest.mark.parametrize("kind", ["path", "finder", "link"])
@pytest.mark.parametrize("python", ["PYTHONPATH=tests python3", "{venv}/bin/python"])
def test_an_editable_install_leads_to_the_checkout(repo, verified, site, elsewhere, kind, python):
    repo.commit({".gitignore": "__pycache__/", "src/calc/__init__.py": "X = 1\n"})
    repo.write({"src/calc/__init__.py": "X = 2\n"})
    source = Path("src").resolve()
    if kind == "link":
        (site / "calc").symlink_to(source / "calc")
    (site / "editable_calc.py").write_text(FINDER.format(file=f"{source}/calc/__init__.py") * (kind == "finder"))
    (site / "calc.pth").write_text(str(source) if kind == "path" else "import editable_calc")
    assert ran_on_each_checkout(
        verified(f"{python.format(venv=elsewhere / 'venv')} -c 'import calc; assert calc.X == 2'")
    )


def test_an_ignored_module_is_missed_with_the_remedy(repo, verified):
    repo.commit({".gitignore": "version.py", "calc/__init__.py": "import calc.version\n", "calc/version.py": ""})
    assert "name it under `copy`" in verified("python3 -c 'import calc'").release.results[0].runs[0].output


@pytest.mark.parametrize("run", ["tool", "linked", 'sh "$TOOLS/tool"', "cd {here} && bin/tool"])
def test_a_path_into_the_users_folder_leads_to_the_checkout(repo, verified, elsewhere, monkeypatch, run):
    repo.sh("mkdir bin; echo 'echo old' >bin/tool; chmod +x bin/tool")
    repo.commit()
    repo.write({"bin/tool": "echo new\n"})
    (elsewhere / "linked").symlink_to(Path("bin/tool").resolve())
    monkeypatch.setenv("TOOLS", str(Path("bin").resolve()))
    monkeypatch.setenv("PATH", f"{elsewhere}:{os.environ['TOOLS']}:{os.environ['PATH']}")
    assert ran_on_each_checkout(verified(f"{run.format(here=Path.cwd())} | grep -q new"))


def test_a_linked_package_is_led_or_refused(repo, verified, toolchain):
    toolchain("node")
    repo.commit({".gitignore": "node_modules\n", "calc/index.js": "exports.x = 1;\n"})
    repo.sh('echo "exports.x = 2;" >calc/index.js; mkdir node_modules; ln -s "$PWD/calc" node_modules/calc')
    run = 'node -e \'require("assert").equal(require("calc").x, 2)\''
    assert ran_on_each_checkout(verified(run, {"copy": ["node_modules"]}))
    with pytest.raises(BacklogError, match="`calc` leads to your folder"):
        verified(run, {"setup": [f"ln -s {Path.cwd()}/node_modules ."]})


def test_setup_installs_beside_the_users_environment(repo, verified, site):
    repo.commit()
    (site / "theirs.py").touch()
    install = 'python3 -c \'import sysconfig; open(sysconfig.get_path("purelib") + "/ours.py", "w")\''
    assert verified("python3 -c 'import ours, theirs'", {"setup": [install]}).verdict == "pass"
    assert not (site / "ours.py").exists()
    with pytest.raises(BacklogError, match="into your own environment"):
        verified("true", {"setup": [f"{site.parents[2]}/bin/python -m pip install -q -e ."]})


def test_a_copied_file_is_there_and_is_never_shown_or_shipped(repo, verified):
    repo.commit({".gitignore": ".env\nlocal/\n", ".env": "export KEY='open sesame' # ours\n", "local/a/b.txt": "1"})
    found = verified("test -f local/a/b.txt; . ./.env; echo $KEY", {"copy": [".env", "local/a/b.txt"]})
    assert (found.verdict, found.release.results[0].runs[0].output) == ("pass", "[secret]\n")
    repo.write({".gitignore": ""})
    assert "is not ignored" in verified("true", {"copy": [".env"]}).reasons[0]


@pytest.mark.parametrize("options", [["--depth=1"], ["--sparse", "--filter=blob:none"]])
def test_a_clone_that_lacks_something_works(repo, git, verified, elsewhere, monkeypatch, options):
    repo.commit({"lib/a.txt": "a\n"})
    repo.commit({"b.txt": "old\n"})
    git("config", "uploadpack.allowFilter", "true")
    git("clone", *options, Path.cwd().as_uri(), elsewhere / "clone")
    monkeypatch.chdir(elsewhere / "clone")
    repo.write({"new/c.txt": "c\n"})
    assert ran_on_each_checkout(verified("git log >/dev/null; grep -q a lib/a.txt; test -f new/c.txt"))


def test_a_submodule_is_there_at_its_commit_without_its_server(repo, git, verified, elsewhere):
    repo.sh(f"cd {elsewhere}; git init -q lib; cd lib; echo 1 >v; git add v; git commit -qm 1")
    git("-c", "protocol.file.allow=always", "submodule", "add", elsewhere / "lib", "lib")
    repo.commit()
    repo.sh(f"rm -rf {elsewhere}/lib; cd lib; echo 2 >v; git commit -qam 2")
    assert ran_on_each_checkout(verified("grep -q 2 lib/v"))


def test_a_large_or_binary_file_is_not_read_as_text(repo, verified):
    repo.commit()
    Path("small.zip").write_bytes(os.urandom(100_000) + b"\n<<<<<<< a\n")
    Path("large.txt").write_bytes(large := b"<<<<<<< a\n" * 500_000)
    found = verified("true", contract={"deliverables": [{"path": "large.txt", "sha256": sha256(large).hexdigest()}]})
    assert (found.verdict, [(each.kind, each.path) for each in found.tree.findings]) == (
        "pass",
        [("large-file", "large.txt")],
    )
