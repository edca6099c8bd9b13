version: 1
prompt: Audit the project.
procedure:
  run_once: python3 -c 'exit(3)'
  nothing_else: true
  unchanged: true
