deliverables:
  - {path: paths.py, kind: must-change}
criteria:
  - says: Distinct items never collide, on the examples
    run: python3 -m unittest examples_test
  - says: Distinct items never collide
    run: python3 search_paths.py
    property: true
