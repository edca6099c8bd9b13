# The hooks take no file names: backlogc finds the backlog, and checks all of its files together.
- id: backlogc-lint
  name: backlogc lint
  description: Say where the backlog disagrees with itself.
  entry: backlogc lint
  language: python
  files: &backlog_or_settings '(?i)\.(md|markdown)$|(^|/)backlogc(\.yaml|-baseline\.json)$'
  pass_filenames: false

- id: backlogc-fix
  name: backlogc lint --fix
  description: Repair the backlog's totals, counts and summary, and report the rest.
  entry: backlogc lint --fix
  language: python
  files: *backlog_or_settings
  pass_filenames: false
