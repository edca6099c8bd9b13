"""English, which has every key."""

WORDS = {
    "status": {
        "todo": """To do, todo, open, new, not started, not yet started, not yet, unstarted, not done,
            not implemented, not complete, not completed, incomplete, pending, planned, planning, backlog, ready,
            ready for dev, ready for development, ready to start, draft, drafted, proposed, queued, scheduled,
            up next, next, upcoming, to be done, to start, approved, refined, groomed, selected, committed, idea,
            defined, sprint backlog, product backlog, next up, ideas, inbox, triage, needs design, needs refinement,
            to refine, refinement, not scheduled, unscheduled, missing, prioritized, specified, current backlog""",
        "wip": """In progress, wip, doing, started, active, ongoing, underway, in development, in dev, developing,
            implementing, review, in review, under review, code review, needs review, ready for review, testing,
            in testing, in test, in qa, qa, partial, partially, partly, partially done, in flight, work in progress,
            done partial, mostly done, scaffolded, ready for qa, ready for test, ready for testing, in verification,
            pr open, partially complete, partially implemented""",
        "done": """Done, complete, completed, finished, closed, shipped, delivered, implemented, merged, released,
            resolved, fixed, deployed, accepted, verified, live, landed, recently completed, built, in production,
            already implemented""",
        "blocked": "Blocked, waiting, stuck, impeded, stalled",
        "parked": """Parked, deferred, postponed, on hold, paused, icebox, shelved, someday, later, future, maybe,
            wont have, out of scope, post mvp, parking lot""",
        "dropped": """Dropped, cancelled, canceled, rejected, removed, abandoned, obsolete, superseded, duplicate,
            wont do, wont fix, wontfix, withdrawn, descoped, discarded, skipped, deprecated, replaced, not needed""",
    },
    "priority": {
        "critical": "Critical, highest, urgent, blocker, very high, p0",
        "must": "Must, must have, m, essential, mandatory",
        "high": "High, h, p1",
        "should": "Should, should have, s, important",
        "medium": "Medium, med, normal, moderate, p2",
        "could": "Could, could have, c, nice to have, optional, desirable",
        "low": "Low, l, lowest, minor, very low, p3, p4",
        "wont": "Wont, wont have, w, will not have",
    },
    # Names of columns, and labels of fields.
    "field": {
        "id": """ID, #, no, nr, num, number, key, ref, code, story id, us id, task id, item id, ticket id, issue id,
            pbi id, user story id, story #, story no, identifier, backlog id, feature id, req id""",
        # A column that can only hold stories. One that holds ids or counts is told apart by its cells.
        "story": """Story, user story, stories, user stories, us, pbi, backlog item, product backlog item,
            story title, story name, ticket""",
        "title": """Title, name, task, tasks, item, items, feature, features, summary, work item, issue, what, bug,
            defect, work, deliverable, functionality, capability, idea, improvement, enhancement, activity,
            requirement, i want, i want to""",
        "description": "Description, details, detail, desc",
        "points": "Points, pts, pt, sp, story points, story point, story pts, point, storypoints",
        # Points if the values are bare numbers; otherwise sizes or durations.
        "estimate": "Estimate, estimation, est, estimated, effort, size, complexity, weight, estimated effort",
        "priority": "Priority, pri, prio, moscow",
        "owners": "Owner, owners, assignee, assignees, assigned, assigned to, responsible",
        "labels": "Labels, label, tags, tag",
        "due": "Due, due date, due on, due by, deadline",
        "status": "Status, state",
        # A column in which a tick or a yes means done.
        "tick": "Done, complete, completed, implemented",
        "depends_on": """Depends on, dependencies, dependency, depends, deps, dep, blocked by, requires,
            prerequisites, prerequisite, needs, after, waits for, waits on""",
        "epic": "Epic, epics, epic id, parent epic, epic name, epic link",
        "criteria": """Acceptance criteria, criteria, acceptance, ac, acs, done when, acceptance tests,
            conditions of satisfaction""",
        "note": "Note, notes, comment, comments, remarks",
        "count": "Count, number of, #, no of, qty, quantity, how many",
        "progress": "Progress, %, percent, percentage, completion, share",
        # A table with such a column lists something other than work.
        "aside": """Risk, risks, mitigation, decision, blocker, question, assumption, metric, kpi, term, meaning,
            definition, constraint, team member, member, likelihood, probability, test case, expected result, date,
            version, day, endpoint, stakeholder, criterion""",
    },
    "term": {
        # Words before an id: "Epic 2", "Story 1.1", "Sprint 3". Also the letters of ids: "EP-2", "US-4".
        "epic": "Epic, e, ep",
        "story": """Story, user story, us, pbi, task, ticket, issue, bug, item, spike, chore, tech story,
            technical story, enabler""",
        "phase": "Sprint, sprints, phase, milestone, release, iteration, wave, stage, week, increment",
        # Units.
        "points": "pts, points, pt, point, sp, sps, story points, story point, story pts, storypoints",
        "stories": "stories, story, user stories, user story, us, pbis, backlog items, product backlog items",
        "items": "items, item, tasks, task, tickets, ticket, issues, requirements, features",
        "epics": "epics, epic",
        "time": "h, hr, hrs, hour, hours, d, day, days, min, mins, minutes, w, week, weeks, time, duration, months",
        # What has numbers that are no ids.
        "numbered": "version, release, line, lines, page, section, port, step",
        # Words around a figure.
        "total": "Total, totals, subtotal, sub total, grand total, sum, overall, in all, altogether",
        "remaining": "Remaining, left, outstanding",
        "of": "of, out of",
        "range": "to, through, thru",
        "about": "about, approx, approximately, around, roughly, circa, at least, over, nearly",
        "value": "value",
        "except": "excluding, except, without, excl, not counting, minus",
        "filler": """the, a, in, on, by, via, for, all, and, plus, across, are, is, we, have, has, there, this,
            with, so far, backlog, project, product, current, currently, estimated, number, scope, contains, includes,
            comprises, consists of, totalling, totaling, worth""",
        # A number near one of these is not a sum of stories.
        "history": """capacity, velocity, budget, target, goal, original, originally, initial, initially,
            first estimate, was, were, previous, previously, history, historical, changelog, change log, average,
            avg, per, each, max, maximum, minimum, limit, burndown, added, buffer, forecast, baseline, allocation,
            retrospective, scale, committed, commitment, planned points, planned story points, planned sp,
            carried over, carryover""",
        "capacity": "capacity, velocity, budget",
        # A plan, and what came of it.
        "planned": "planned, committed, commitment, forecast, scheduled",
        "actual": "actual, actuals, achieved, spent, burned",
        # Statuses that may count other things, unless the stories themselves have them.
        "equivocal": """accepted, verified, live, released, deployed, shipped, delivered, merged, fixed, resolved,
            built, landed, in production, new, ready, next, up next, upcoming, approved, refined, groomed, selected,
            defined, specified, missing, queued, draft, idea, ideas, inbox, triage, planning, active, started, review,
            testing, in test, qa, partial, waiting, later, future, maybe, rejected, removed, duplicate, skipped,
            replaced, deprecated, obsolete""",
        # Headings.
        "summary": """Summary, overview, statistics, stats, metrics, totals, total, progress, status, breakdown,
            distribution, dashboard, health, at a glance, recap""",
        "backlog": """backlog, backlogs, to do, todo, todos, roadmap, user stories, task list, tasks, kanban, epics,
            sprint plan""",
        # A file with one of these in its name is a backlog too, and one with a `document` word is none.
        "backlog_file": "plan, plans, stories, sprint, issues, board, ideas, bugs",
        "document": "readme, changelog, changes, history, contributing, architecture, design, guide",
        "generic": """Stories, user stories, tasks, items, backlog, product backlog, backlog items, feature,
            features, tickets, issues, work items, all stories, epics, todo list, task list, implementation, tests,
            board""",
        "legend": "Legend, key, status key, status values, statuses, status definitions, symbols, conventions",
        # What is listed under such a heading or label is not work.
        "aside": """definition of done, definition of ready, dod, dor, acceptance criteria, exit criteria,
            success criteria, success metrics, criteria, checklist, risks, risk assessment, risk register, blockers,
            assumptions, decisions, adr, open questions, questions, notes, legend, glossary, next steps,
            action items, retrospective, changelog, change log, revision history, guidelines, conventions, template,
            how to, table of contents, contents, references, metrics, kpis, non functional, nonfunctional, nfr,
            constraints, out of scope, test cases, test plan, personas, prerequisites, quality gates, sign off,
            refinement, labels, grooming, ac, tc, subtasks, sub tasks""",
        # Listed under such a heading is work only if the file has no other.
        "requirements": "requirements, fr",
        # What stands under such a heading is parked, unless it has a status of its own.
        "later": "future, later, someday, post mvp, maybe",
        # What stands under such a heading is no live work, even with an empty box.
        "archive": "archive, archives, archived",
        # Where a file may say that its points stand.
        "brackets": "brackets, bracket, bracketed, parentheses, parenthesis, parens",
        "after_id": """after each id, after the id, after its id, after an id, after every id, after each story id,
            after the story id, following the id, following each id, next to each id, next to the id""",
        "not": "not, never, no, arent, isnt",
        # "As a ..., I want ..."
        "persona": "As a, as an, as the, as",
        "wish": "I want, I need, I can, I would like, id like, we want, we need, so that, I should, I must, I expect",
        "none": "None, n a, na, tbd, tba, tbc, nothing, no, unknown, unestimated, not estimated, to be estimated",
        "yes": "Yes, y, x, true",
        # Words that open a line of an acceptance criterion.
        "scenario": "Given, when, then, and, but, scenario",
    },
}
