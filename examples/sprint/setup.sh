#!/bin/sh
# Builds a small git project in $1, ready for: backlogc run s1
# Its agent is a script with fixed answers, not a model. It needs only git and python3.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:?usage: setup.sh DIR}"
cd "$1"
[ -z "$(ls -A)" ] || { echo "setup.sh: $1 is not empty" >&2; exit 2; }
cp "$here/agent.py" "$here/backlog.md" "$here/backlogc.yaml" .
printf '# slugs\n\nTurns titles into the last part of a URL.\n' >README.md
printf '__pycache__/\n' >.gitignore
git init --quiet
git symbolic-ref HEAD refs/heads/main
git config user.name >/dev/null || git config user.name Example
git config user.email >/dev/null || git config user.email example@example.com
git add .
git commit --quiet -m "Start with a backlog"
