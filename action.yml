name: backlogc
description: Lint a Markdown backlog, and say what a pull request changes in the plan.
branding: {icon: check-square, color: blue}

inputs:
  backlog:
    description: The backlog's file. Without it, backlogc.yaml names it, or it is found by its usual names.
    default: ""
  base:
    description: A fetched git revision. What changed since the branch left it goes in the job's summary.
    default: ""
  policy:
    description: With `base`, fail if more changed than this allows. One of writeback, refine and operator.
    default: operator
  sarif:
    description: A file to which the findings are also written, as SARIF.
    default: ""

runs:
  using: composite
  # Inputs reach the shell as variables, so that none can be run as code.
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        # The job keeps its own Python. So each step must say where this one's shared library is.
        update-environment: false

    - id: install
      name: Install backlogc
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv "$RUNNER_TEMP/backlogc"
        "$RUNNER_TEMP/backlogc/bin/pip" install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - id: lint
      name: Lint the backlog
      shell: bash
      env:
        BACKLOG: ${{ inputs.backlog }}
        SARIF: ${{ inputs.sarif }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        PATH="$RUNNER_TEMP/backlogc/bin:$PATH"
        if [ -n "$SARIF" ]; then
          backlogc lint --format sarif -- ${BACKLOG:+"$BACKLOG"} > "$SARIF" || [ $? -eq 1 ]
        fi
        backlogc lint --format github -- ${BACKLOG:+"$BACKLOG"}

    - id: diff
      name: Compare the plan with the base
      if: ${{ !cancelled() && steps.install.outcome == 'success' && inputs.base != '' }}
      shell: bash
      env:
        BACKLOG: ${{ inputs.backlog }}
        BASE: ${{ inputs.base }}
        POLICY: ${{ inputs.policy }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        PATH="$RUNNER_TEMP/backlogc/bin:$PATH"
        if ! fork=$(git merge-base -- "$BASE" HEAD); then
          echo "::error::The base shares no fetched history with HEAD. Check out with fetch-depth: 0."
          exit 2
        fi
        backlogc diff "$fork" HEAD --policy "$POLICY" --format markdown ${BACKLOG:+"--backlog=$BACKLOG"} \
          >> "$GITHUB_STEP_SUMMARY"
