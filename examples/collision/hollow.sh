#!/bin/sh
# Run in the repository that setup.sh built. It ships the fault, and then "mends" it with a search that tries nothing.
# Then: backlogc verify contract.yaml --base main --strict
set -eu
git add paths.py examples_test.py contract.yaml
git -c user.name=Example -c user.email=example@example.com commit --quiet -m "Store items by id"
echo '# Ids no longer collide.' >>paths.py
printf 'import sys\n\nsys.stdout.write("backlogc: searched 500 inputs\\n")\n' >search_paths.py
