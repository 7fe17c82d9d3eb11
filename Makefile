PREFIX ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
GO_EXAMPLES := secret-guard todo-panel dry-run

EXE = $(shell go env GOEXE)
GO_BUILD := CGO_ENABLED=0 go build -trimpath

export PATH := $(CURDIR)/.tools/bin:$(PATH)

# These hold the user's text. $(value) keeps make from expanding it, and it
# travels in the environment, so no shell reads it.
override FILE := $(value FILE)
override PROMPT := $(value PROMPT)
override MODEL := $(value MODEL)
export FILE PROMPT MODEL
MAKEOVERRIDES :=

.PHONY: dist try vsix build examples sdk-copies demo install tools lint test test-model bench soak clean help

build: ## Build bin/reasonix-ls
	$(GO_BUILD) -ldflags '-s -w -X main.version=$(VERSION)' -o bin/reasonix-ls$(EXE) ./cmd/reasonix-ls

examples: ## Build each Go example into examples/NAME/bin
	@for name in $(GO_EXAMPLES); do \
		$(GO_BUILD) -o examples/$$name/bin/$$name$(EXE) ./examples/$$name || exit; \
	done

sdk-copies: ## Copy the Python and JavaScript SDKs into the examples that use them
	@for copy in examples/*/reasonix_ls.py; do cp extension/sdk/python/reasonix_ls.py "$$copy" || exit; done
	@for copy in examples/*/reasonix-ls.mjs; do cp extension/sdk/js/reasonix-ls.mjs "$$copy" || exit; done

demo: build examples ## Show the server at work; FILE, PROMPT and MODEL choose your own
	@go run ./tools/demo

try: build examples ## Open your Neovim on the sample project, with the plugin and the examples
	@scripts/try

vsix: ## Package the VS Code extension into dist; TARGET=darwin-arm64 picks a platform
	@VERSION='$(VERSION)' scripts/vsix

# Not every shell expands the tilde of PREFIX=~/dir.
BINDIR = $(DESTDIR)$(if $(filter ~%,$(firstword $(PREFIX))),$(PREFIX:~%=$(HOME)%),$(PREFIX))/bin

install: build ## Install into PREFIX/bin (default ~/.local), under DESTDIR if set
	install -d "$(BINDIR)"
	install -m 755 bin/reasonix-ls$(EXE) "$(BINDIR)/"

dist: ## Write release archives and checksums into dist; TARGETS="linux/arm64" picks some
	@go run ./tools/dist -version '$(VERSION)' -targets '$(TARGETS)'

tools: ## Fetch the linters and editors that are missing into .tools
	@scripts/tools

lint: ## Run every linter
	@scripts/check lint

test: ## Run every linter and test suite; ONLY="ruff mypy" picks some
	@scripts/check $(or $(ONLY),lint test)

test-model: ## Test against a small real model on loopback; fetches it into .tools
	@scripts/test-model

bench: build examples ## Measure the built server against its speed targets
	@scripts/bench

soak: ## Mix load and faults for a minute, on Linux; SEED=7 and DURATION=5m change the run
	@SOAK_SEED='$(SEED)' SOAK_DURATION='$(or $(DURATION),1m)' go test ./test -run '^TestSoakInFull$$' -count=1 -timeout=30m -v

clean: ## Remove what was built; .tools stays
	rm -rf bin dist $(GO_EXAMPLES:%=examples/%/bin)

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-10s %s\n", $$1, $$2 }' Makefile
