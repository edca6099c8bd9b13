"""A SCRIPT, not a model: it plays every stage of a sprint on this example, with fixed answers.

It shows all that a `command` agent has to do. The prompt comes on standard input, the same facts are
in the JSON file $BACKLOGC_BRIEF, and the report goes to the file $BACKLOGC_REPORT.
"""

import json
import os
import sys
from pathlib import Path

# For each story that the script can build: the criterion, the module and its code, and a test.
WORK = {
    "slugify": (
        "Words are joined by single hyphens",
        "slugs.py",
        'import re\n\n\ndef slugify(title):\n    return "-".join(re.findall("[a-z0-9]+", title.lower()))\n',
        "from slugs import slugify\n\n\nclass Slugify(unittest.TestCase):\n    def test_words(self):\n"
        '        self.assertEqual(slugify("  Hello, World! "), "hello-world")\n',
    ),
    "unique": (
        "A slug that is taken is never given",
        "unique.py",
        "from itertools import count\n\n\ndef unique(slug, taken):\n"
        '    names = (f"{slug}-{n}" if n > 1 else slug for n in count(1))\n'
        "    return next(name for name in names if name not in taken)\n",
        "from itertools import combinations\n\nfrom unique import unique\n\n\nclass Unique(unittest.TestCase):\n"
        '    def test_never_taken(self):\n        names = ["a", *(f"a-{n}" for n in range(2, 8))]\n'
        "        sets = [taken for size in range(8) for taken in combinations(names, size)]\n"
        '        for taken in sets:\n            self.assertNotIn(unique("a", taken), taken)\n'
        '        sys.stdout.write(f"backlogc: searched {len(sets)} inputs\\n")\n',
    ),
    "slug_cli": (
        "The command prints the slug",
        "slug_cli.py",
        'import sys\n\nfrom slugs import slugify\n\nsys.stdout.write(slugify(sys.argv[1]) + "\\n")\n',
        "import subprocess\n\n\nclass Command(unittest.TestCase):\n    def test_prints(self):\n"
        '        printed = subprocess.check_output([sys.executable, "slug_cli.py", "A b"], text=True)\n'
        '        self.assertEqual(printed, "a-b\\n")\n',
    ),
    "accents": (
        "Accented letters keep their base letter",
        "slugs.py",
        "import re\nimport unicodedata\n\n\ndef slugify(title):\n"
        '    letters = (c for c in unicodedata.normalize("NFKD", title) if not unicodedata.combining(c))\n'
        '    return "-".join(re.findall("[a-z0-9]+", "".join(letters).lower()))\n',
        "from slugs import slugify\n\n\nclass Accents(unittest.TestCase):\n    def test_accents(self):\n"
        '        self.assertEqual(slugify("Caf\\xe9"), "cafe")\n',
    ),
}
CANNOT = {
    "question": "This script only knows the stories of the example. Who should do this one?",
    "options": ["Set a real agent in backlogc.yaml", "Leave the story out"],
    "recommendation": "Set a real agent",
}


def work_for(text):
    return "accents" if "accent" in text.lower() else next((name for name in WORK if name in text), None)


def scope(brief):
    stories = "".join(f"- {story['id']}: {story['title']}\n" for story in brief["stories"])
    return {"document": f"# Sprint {brief['sprint']}\n\nGoal: usable slugs.\n\n{stories}\nOut of scope: storage.\n"}


def refine(brief):
    cites = [f"{name}:1" for name in ("slugs.py", "README.md") if Path(name).exists()][:1]
    ops = []
    for story in brief["stories"]:
        if work_for(story["title"]) == "slugify" and not story.get("criteria"):
            ops.append({"op": "set_points", "story": story["id"], "points": 3})
            ops.append({"op": "add_criterion", "story": story["id"], "text": "Punctuation is dropped."})
    return {
        "summary": "The stories hold, but say nothing of punctuation." if ops else "The stories hold.",
        "observations": [{"says": "Slugs go into URLs.", "cites": cites}],
        "assumptions": ["The project is in Python, since .gitignore lists __pycache__."],
        "ops": ops,
    }


def plan(brief):
    tasks = []
    for number, story in enumerate(brief["stories"], 1):
        if not (work := work_for(story["title"])):
            return {"blocker": CANNOT}
        says, module, _, _ = WORK[work]
        test = f"tests/test_{work}.py"
        run = f"python3 -m unittest discover -s tests -p test_{work}.py"
        criteria = [{"says": says, "run": run, "property": work == "unique"}]
        covers = [{"item": item, "criterion": 1} for item in brief["to_cover"] if item.startswith(story["id"] + "#")]
        for item in [item for item in brief["to_cover"] if "#" not in item and number == 1]:
            criteria.append({"says": f"Amendment {item} is met", "review": "A script cannot understand it"})
            covers.append({"item": item, "criterion": len(criteria)})
        deliverables = [{"path": path, "kind": "must-change"} for path in (module, test)]
        task = {"id": f"T{number}", "title": f"Write {work}", "stories": [story["id"]], "covers": covers}
        contract = {"deliverables": deliverables, "criteria": criteria}
        tasks.append({**task, "instructions": f"Write {work} in {module}, with a test.", "contract": contract})
    return {"tasks": tasks}


def execute(brief):
    if brief["task"]["id"].startswith("repair") or not (work := work_for(brief["task"]["instructions"])):
        return {"blocker": CANNOT}
    _, module, code, test = WORK[work]
    Path("tests").mkdir(exist_ok=True)
    Path(module).write_text(code)
    Path(f"tests/test_{work}.py").write_text("import sys\n" * ("sys." in test) + "import unittest\n" + test)
    return {"summary": f"Wrote {work} and its test."}


def fix(brief):
    return {"cause": "The last attempt did not meet its contract.", "steps": ["Write the module and its test again."]}


def review(brief):
    if "+def slugify" not in brief["diff"] or "unicodedata" in brief["diff"]:
        return {"summary": "No fault found.", "findings": []}
    finding = {
        "severity": "Important" if brief["role"] == "review" else "Minor",
        "title": "Accented letters are dropped",
        "file": "slugs.py",
        "line": 5,
        "symptom": "A title loses every letter that has an accent.",
        "reproduction": "`slugify('Café')` gives `caf`.",
        "points": 2,
    }
    return {"summary": "One fault found.", "findings": [finding]}


STAGES = {"SCOPE": scope, "REFINE": refine, "PLAN": plan, "EXECUTE": execute, "FIX": fix, "REVIEW": review}

if __name__ == "__main__":
    sys.stdin.buffer.read()  # A model would work from this prompt.
    report = STAGES[os.environ["BACKLOGC_STAGE"]](json.loads(Path(os.environ["BACKLOGC_BRIEF"]).read_text()))
    Path(os.environ["BACKLOGC_REPORT"]).write_text(json.dumps(report))
