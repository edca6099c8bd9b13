PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
AGENTS := $(abspath .agent-programs)
# The versions that the adapters are tested against. Try newer ones with `make test-agents CLAUDE=latest`.
CLAUDE := 2.1.358
CODEX := 0.177.3
GPTME := 0.35.1
GEMINI := 0.72.0
OPENCODE := 1.19.5
# The tools whose plans must stay valid for them.
PLAN_PROGRAMS := $(abspath .plan-programs)
BACKLOG_MD := 1.52.0
OPENSPEC := 1.13.2
WITH_NODE := $(if $(shell command -v npm),$(PLAN_PROGRAMS)/.backlog-$(BACKLOG_MD)-openspec-$(OPENSPEC))
EDITOR_PROGRAMS := $(abspath .editor-programs)
NEOVIM := 0.12.2
WITH_MICROMAMBA := $(if $(shell command -v micromamba),$(EDITOR_PROGRAMS)/.nvim-$(NEOVIM))

.PHONY: demo test test-sprints test-programs test-agents lint bench vscode

# The tests start backlogc hundreds of times, and the benchmarks time its start.
unexport PYTHONDONTWRITEBYTECODE

demo: $(VENV)/.product
	@PATH="$(BIN):$$PATH" sh examples/demo.sh

test: lint
	$(BIN)/pytest -n auto -m 'not (sprints or programs or agents)'

# Sprints with a scripted agent that errs, is steered and is killed. Needs only Python and git, but more time.
test-sprints: $(VENV)/.tools
	$(BIN)/pytest -n auto -m sprints

# Chromium, Node, Go, Rust, Neovim, Backlog.md and OpenSpec. A test whose program is missing skips, and says so.
test-programs: $(VENV)/.tools $(WITH_NODE) $(WITH_MICROMAMBA)
	$(BIN)/pytest -n auto -m programs

# The real agent programs against a mock model, and gh against a mock GitHub. Needs Node and gh, and no account.
test-agents: $(VENV)/.tools
	@$(MAKE) --silent --jobs 2 "$(AGENTS)/.npm-$(CLAUDE)-$(CODEX)-$(GEMINI)-$(OPENCODE)" "$(AGENTS)/.gptme-$(GPTME)"
	AGENT_PROGRAMS="$(AGENTS)/bin" tests/runner/agents/isolated.sh $(BIN)/pytest -m agents -n auto

bench: $(VENV)/.tools $(WITH_NODE)
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/task_files.py "$(PLAN_PROGRAMS)/bin/backlog"
	$(BIN)/python benchmarks/editor.py
	$(BIN)/python benchmarks/extremes.py
	$(BIN)/python benchmarks/board.py
	$(BIN)/python benchmarks/journal.py
	$(BIN)/python benchmarks/seal.py
	$(BIN)/python benchmarks/evidence.py
	$(BIN)/python benchmarks/jobs.py

vscode:
	cd editors/vscode && npm install --silent --no-audit --no-fund --no-package-lock \
		&& npx --yes @vscode/vsce@3 package --skip-license --allow-missing-repository --out ../../backlogc.vsix

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/.product: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.tools: $(VENV)/.product
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@

$(PLAN_PROGRAMS)/.backlog-%:
	npm install --global --prefix "$(PLAN_PROGRAMS)" --silent --no-audit --no-fund \
		backlog.md@$(BACKLOG_MD) @fission-ai/openspec@$(OPENSPEC)
	@rm -f "$(PLAN_PROGRAMS)"/.backlog-* && touch "$@"

$(EDITOR_PROGRAMS)/.nvim-%:
	micromamba create --yes --quiet --prefix "$(EDITOR_PROGRAMS)" --channel conda-forge nvim=$(NEOVIM)
	@touch "$@"

$(AGENTS)/.npm-%:
	npm install --global --prefix "$(AGENTS)" --silent --no-audit --no-fund \
		@anthropic-ai/claude-code@$(CLAUDE) @openai/codex@$(CODEX) @google/gemini-cli@$(GEMINI) opencode-ai@$(OPENCODE)
	@rm -f "$(AGENTS)"/.npm-* && touch "$@"

$(AGENTS)/.gptme-%:
	$(PYTHON) -m venv "$(AGENTS)/gptme"
	"$(AGENTS)/gptme/bin/pip" install --quiet --disable-pip-version-check gptme==$(GPTME)
	mkdir -p "$(AGENTS)/bin" && ln -sf ../gptme/bin/gptme "$(AGENTS)/bin/gptme"
	@rm -f "$(AGENTS)"/.gptme-* && touch "$@"
