version: 1
base: main
deliverables:
  - {path: src/store.py, kind: must-change, non_empty: true}
  - {path: docs/, kind: must-exist, type: folder}
  - {path: old.py, kind: must-delete}
  - {path: api.json, kind: generated, run: make api.json, validate: python3 -m json.tool api.json}
criteria:
  - {id: atomic, says: A fetch is atomic, run: make test-atomic, junit: build/junit.xml, deadline: 90s}
  - {says: Two items never collide, run: make test-paths, property: true, inputs: 500}
  - {says: The page reads well, review: Wording is a matter of judgment}
commands: [make lint]
scope: [src/**, docs/**, old.py, api.json]
waivers:
  - {finding: secret, path: tests/keys/**, reason: Keys made for the tests}
deadline: 10m
