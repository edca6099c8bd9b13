version: 1
tasks:
  - id: T1
    title: Write slugify
    stories:
      - SL-001
    instructions: Write slugify in slugs.py, with a test.
    contract:
      deliverables:
        - path: slugs.py
          kind: must-change
        - path: tests/test_slugify.py
          kind: must-change
      criteria:
        - says: Words are joined by single hyphens
          run: python3 -m unittest discover -s tests -p test_slugify.py
        - says: Amendment A1 is met
          review: A script cannot understand it
    covers:
      - item: SL-001#1
        criterion: 1
      - item: A1
        criterion: 2
  - id: T2
    title: Write unique
    stories:
      - SL-002
    instructions: Write unique in unique.py, with a test.
    contract:
      deliverables:
        - path: unique.py
          kind: must-change
        - path: tests/test_unique.py
          kind: must-change
      criteria:
        - says: A slug that is taken is never given
          run: python3 -m unittest discover -s tests -p test_unique.py
          property: true
