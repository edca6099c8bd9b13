#!/bin/sh
# Plays the main job on copies of the examples. Needs backlogc on the PATH: `make demo` sees to that.
set -eu
examples=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# step STATUS COMMAND...: show a command, run it, and stop unless it exits with STATUS.
step() {
    expected=$1
    shift
    printf '\n$ %s\n' "$*"
    status=0
    "$@" </dev/null || status=$?
    [ "$status" -eq "$expected" ] || { echo "expected exit status $expected, got $status" >&2; exit 1; }
}

cp -R "$examples/writeback" "$work"
cd "$work/writeback"
printf '# A backlog that was only appended to, and has drifted\n'
step 1 backlogc lint drifted.md
printf '\n# The same review findings, written back as a patch\n'
step 0 backlogc patch gate3.yaml -b before.md
step 0 backlogc status after.md
step 0 backlogc next after.md

printf '\n# A test named "never collide" is green. Is the promise kept?\n'
"$examples/collision/setup.sh" "$work/collision"
cd "$work/collision"
step 1 backlogc verify contract.yaml --base main
printf '\n# Now the search only says that it searched. Could it have failed?\n'
"$examples/collision/hollow.sh"
step 1 backlogc verify contract.yaml --base main --strict

printf '\n# A whole sprint. A script stands in for the agent, and for the person at the gates.\n'
"$examples/sprint/setup.sh" "$work/sprint"
cd "$work/sprint"
step 3 backlogc run s1
step 0 backlogc gate G1 approve
step 3 backlogc run s1
step 0 backlogc gate G2 approve
step 3 backlogc run s1
step 0 backlogc gate G3 replan
step 0 backlogc run s1
step 0 backlogc lint
