import json

import pytest

from runner.agents import agent_of
from runner.agents.claude_rules import bash_rules
from runner.agents.reports import report_schema
from runner.agents.strict_schema import strict
from runner.sprint.dispatch.verdict import REPORTS
from tests.runner.agents.scenes import call_for

STRICT_KEYWORDS = {
    *("type", "description", "enum", "anyOf", "items", "properties", "required", "additionalProperties", "$defs"),
    *("$ref", "pattern", "minimum", "maximum", "exclusiveMinimum", "minItems", "maxItems"),
}


@pytest.fixture
def invocation(tmp_path):
    def of(kind, env=(), **options):
        return agent_of((call := call_for(kind, tmp_path, tmp_path, **options)).settings).invocation(call, dict(env))

    return of


def option(invocation, name):
    return invocation.command[invocation.command.index(name) + 1]


@pytest.mark.parametrize(
    ("kind", "name", "reading", "writing"),
    [
        ("claude", "--tools", "Read,Grep,Glob", "Read,Grep,Glob,Edit,Write,NotebookEdit,Bash"),
        ("codex", "--sandbox", "read-only", "workspace-write"),
        ("gptme", "--tools", "read", "read,save,patch,shell"),
    ],
)
def test_only_a_stage_that_may_write_gets_the_means(invocation, kind, name, reading, writing):
    given = [option(invocation(kind, may_write=may), name).partition(",/")[0] for may in (False, True)]
    assert given == [reading, writing]


def test_a_claude_reviewer_may_run_what_is_allowed_but_not_the_projects_commands(invocation):
    rules = json.loads(option(invocation("claude", may_write=False, allow="git log"), "--settings"))
    assert [rule for rule in rules["permissions"]["allow"] if rule.startswith("Bash")] == ["Bash(git log *)"]


def test_each_part_of_a_compound_command_gets_a_rule():
    commands = ["cd web && CI=1 npm test -- 'a;b' | tee log", "make lint\n./check.sh 2>&1", "make test"]
    programs = ["cd", "CI=1 npm", "tee", "make", "./check.sh"]
    assert bash_rules(commands, any_arguments=True) == [f"Bash({program} *)" for program in programs]


def test_a_dispatch_keeps_the_login_but_not_the_session_that_started_backlogc(invocation):
    kept = {"CLAUDE_CODE_OAUTH_TOKEN": "dummy", "CLAUDE_CODE_USE_BEDROCK": "1", "PATH": "/bin"}
    assert invocation("claude", kept | {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "7"}).env == kept


def nodes(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", ())]
    for each in (*inner, *filter(None, [schema.get("items")])):
        yield from nodes(each)


@pytest.mark.parametrize("stage", REPORTS)
def test_codex_is_sent_a_strict_schema_in_which_a_blocker_can_stand_alone(stage):
    schema = strict(report_schema(REPORTS[stage]))
    assert all("enum" in each or {"type": "null"} in each["anyOf"] for each in schema["properties"].values())
    for node in nodes(schema):
        assert node.keys() <= STRICT_KEYWORDS
        assert node.keys() & {"type", "anyOf"} or node.keys() == {"$ref"}
        assert "$ref" not in node or node["$ref"].removeprefix("#/$defs/") in schema["$defs"]
        if node.get("type") == "object":
            assert (node["required"], node["additionalProperties"]) == (list(node["properties"]), False)
