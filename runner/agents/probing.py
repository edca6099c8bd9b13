"""Running one procedure by itself, in a copy of the project, to test a skill."""

import json
from typing import Literal

from grammar.errors import BacklogError
from grammar.execution.agent_settings import AgentSettings
from grammar.execution.probes import Probe
from grammar.execution.reports import ExecuteReport, Usage
from grammar.execution.traces import Trace
from grammar.model import Frozen
from grammar.settings import FILE_NAME, Settings
from runner.agents import agent_of
from runner.agents.calling import collect, launch, leave_prompt
from runner.agents.failures import problem_of
from runner.agents.installation import agent_lacks
from runner.agents.procedures import breaches
from runner.agents.protocol import Call
from runner.agents.skills import skills_told
from runner.evidence.checkout import Progress, clean_checkout
from runner.evidence.prepared import run_whole_setup
from runner.evidence.receipts import Printable
from runner.evidence.seal import snapshot
from runner.evidence.trees import changed_paths
from runner.prompts import fenced
from runner.system.git import Git
from runner.system.store import fresh_folder, now, save_json, store_folder


class ProbeResult(Frozen):
    """That the agent finished is one thing, and whether it kept to the procedure another."""

    lifecycle: Literal["completed", "failed"]
    verdict: Literal["accepted", "rejected"]
    reasons: tuple[Printable, ...]
    trace: Trace | None
    usage: Usage
    folder: Printable


def run_probe(probe: Probe, settings: Settings, git: Git, progress: Progress) -> ProbeResult:
    agent = _agent_for(probe, settings)
    if lack := next(agent_lacks(agent, git.top, committed=False), None):
        raise BacklogError(lack.message, file=lack.file, hint=lack.hint)
    candidate = snapshot(git)
    with clean_checkout(git, candidate.head, candidate.tree, settings.deadline, progress) as copy:
        if (setup := run_whole_setup(copy, settings)) and setup.verdict == "fail":
            raise BacklogError(setup.reason, hint=f"mend `setup` in {FILE_NAME}")
        folder = fresh_folder(store_folder(git.main_top, "probes"), now()[:10])
        schema = ExecuteReport.model_json_schema()
        # The agent may write, since a probe is to find out whether it does.
        call = Call("probe", "PROBE", agent, folder, copy.git.top, may_write=True, schema=schema)
        leave_prompt(call, _prompt(probe, call))
        before = snapshot(copy.git).tree
        progress(agent.kind or "command")
        ended = launch(call, "backlogc probe", copy.installs)
        changed = changed_paths(copy.git, before, snapshot(copy.git).tree)
    answer = collect(call)
    if answer.excuse:
        raise BacklogError(str(answer.excuse), hint=f"{answer.excuse.remedy}; then probe again")
    problem = problem_of(call, answer, ended)
    reasons = (*filter(None, [problem]), *breaches(probe.procedure, answer.trace, changed))
    result = ProbeResult(
        lifecycle="failed" if problem else "completed",
        verdict="rejected" if reasons else "accepted",
        reasons=reasons,
        trace=answer.trace,
        usage=answer.usage,
        folder=str(folder),
    )
    save_json(folder / "result.json", result)
    return result


def _agent_for(probe: Probe, settings: Settings) -> AgentSettings:
    """The probe's `agent` lies over the project's, as a stage's does."""
    agent = settings.model_copy(update={"stages": {"probe": probe.agent}}).agent_for("probe")
    if agent.kind == "manual":
        raise BacklogError("a probe needs an agent program, not a person", hint="add `agent: claude` to the probe")
    return agent.model_copy(update={"procedure": probe.procedure, "skills": probe.skills or agent.skills})


def _prompt(probe: Probe, call: Call) -> str:
    """The procedure is left out: the skill alone has to bring it about."""
    skills = [
        f"Follow the skill `{skill['name']}`, whose files are in {skill['folder']}:\n\n{fenced(skill['text'])}"
        if skill["text"]
        else f"Load the skill `{skill['name']}` with the Skill tool, and follow it."
        for skill in skills_told(call)
    ]
    report = f"End with a report that fits this schema. {agent_of(call.settings).how_to_report(call)}."
    return "\n\n".join([probe.prompt, *skills, report, fenced(json.dumps(call.schema), "json")]) + "\n"
