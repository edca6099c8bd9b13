# Copy to .github/workflows/, and replace OWNER/backlogc@REVISION with where you keep backlogc.
name: Backlog

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  backlog:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The comparison needs the base.
          persist-credentials: false
      - uses: OWNER/backlogc@REVISION
        with:
          base: ${{ github.event.pull_request.base.sha }}
          # A branch named agent/... may only add to the backlog and set statuses.
          policy: ${{ startsWith(github.head_ref, 'agent/') && 'writeback' || 'operator' }}
