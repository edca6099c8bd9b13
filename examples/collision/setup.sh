#!/bin/sh
# Builds a repository in $1 whose example tests are green and whose promise is broken.
# Then, in it: backlogc verify contract.yaml --base main
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mkdir "${1:?usage: setup.sh DIR}"
cd "$1"
git init --quiet
git symbolic-ref HEAD refs/heads/main
printf '__pycache__/\n' >.gitignore
git add .
git -c user.name=Example -c user.email=example@example.com commit --quiet -m "Start"
cp "$here/paths.py" "$here/examples_test.py" "$here/search_paths.py" "$here/contract.yaml" .
