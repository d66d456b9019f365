# `make help` lists the targets. `make demo` and `make test` need only Go; with Node.js, a binary also holds the demo app.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DIST ?= dist
# Where `make install` puts the binary: Go's own bin folder, or PREFIX/bin.
BINDIR ?= $(if $(PREFIX),$(PREFIX)/bin,$(or $(shell go env GOBIN),$(firstword $(subst :, ,$(shell go env GOPATH)))/bin))
GOLANGCI_LINT ?= bin/golangci-lint
# Cached findings hold absolute paths, so a cache serves one checkout in one place. Shared, it has exclusions and
# nolint comments judged on another checkout's files (golangci/golangci-lint#6656).
LINT_CACHE := $(CURDIR)/bin/lint-cache/$(firstword $(shell pwd -P | cksum))
BUILD_TAGS := ops,clients
NODE ?= node
# A module of its own, which sees only the public API.
EXAMPLE := examples/helpdesk

# Static binaries, no C compiler, and one build cache for every target.
export CGO_ENABLED ?= 0
TRIMPATH = GOFLAGS="$$(go env GOFLAGS) -trimpath"
GO_BUILD = go build -trimpath -ldflags '-s -w -X hiregate/internal/recruiting/command.version=$(VERSION)'

.DEFAULT_GOAL := help

.PHONY: help
help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

.PHONY: demo
demo: build ## Run the demo on a private PostgreSQL (flags go in ARGS)
	@exec bin/hiregate demo $(ARGS)

.PHONY: build
build: web-if-node ## Build bin/hiregate
	$(GO_BUILD) -o bin/hiregate .

.PHONY: install
install: web-if-node ## Install hiregate in Go's bin folder, or in PREFIX/bin
	$(GO_BUILD) -o '$(DESTDIR)$(BINDIR)/hiregate' .

.PHONY: dist
dist: web-if-node ## Build release archives for PLATFORMS, with checksums, in dist/
	scripts/dist '$(DIST)' '$(or $(VERSION),devel)' '$(PLATFORMS)' $(GO_BUILD)

WEB_MODULES := web/node_modules/.package-lock.json
WEB_SOURCES := $(wildcard graph/*.graphqls web/*.html web/*.json web/*.ts) $(shell find web/src -name gql -prune -o -type f -print)

.PHONY: web
web: web/dist/site/index.html ## Build the demo app and the playground (needs Node.js 20.19)

web/dist/site/index.html: $(WEB_MODULES) $(WEB_SOURCES)
	cd web && npm run --silent build

$(WEB_MODULES): web/package-lock.json | need-node
	cd web && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

HAVE_NODE = command -v npm >/dev/null && $(NODE) -e 'const [a, b] = process.versions.node.split("."); process.exit(a > 20 || (a == 20 && b >= 19) ? 0 : 1)' 2>/dev/null

.PHONY: need-node
need-node:
	@$(HAVE_NODE) || { echo 'This needs Node.js 20.19 or later, with npm, on PATH. Install it and try again.' >&2; exit 1; }

.PHONY: web-if-node
web-if-node:
	@if $(HAVE_NODE); then $(MAKE) --no-print-directory web; \
	else echo 'Found no Node.js 20.19 or later, so this skips building the demo app. The API does not need it.' >&2; fi

.PHONY: web-manifest
web-manifest: $(WEB_MODULES) ## Rewrite the demo app's persisted queries, after an edit to an operation
	cd web && npm run --silent codegen && npm run --silent manifest

.PHONY: check-web
check-web: $(WEB_MODULES) ## Type-check and lint web/, and fail if its persisted queries are out of date
	cd web && npm run --silent check
	scripts/unchanged-by $(MAKE) --no-print-directory web-manifest

.PHONY: test
test: ## Run the Go tests on a private PostgreSQL
	go test -trimpath $(TESTFLAGS) ./...
	go -C $(EXAMPLE) test -trimpath $(TESTFLAGS) ./...

# Everything is compiled anew for the detector, which takes far longer than the tests do, so it is not optimized.
.PHONY: test-race
test-race: ## Run the tests of concurrency under the race detector (needs a C compiler)
	CGO_ENABLED=1 go test -trimpath -race -gcflags='all=-N -l -dwarf=false' -run 'PoolOf|AtOnce|TwoViewers' $(TESTFLAGS) ./internal/tests/e2e

.PHONY: test-ops
test-ops: ## Test the built binary as real processes
	go test -trimpath -tags ops -count=1 $(TESTFLAGS) ./internal/tests/opstest/...

.PHONY: test-released
test-released: ## Hold this checkout to each release's schema, flags, app, Go names and data (needs git history)
	go test -trimpath -tags ops -count=1 $(TESTFLAGS) ./internal/tests/releasetest

.PHONY: test-browser
test-browser: web build ## Test the demo app in Chromium (the one on PATH, or CHROMIUM)
	cd web && npm test --silent -- $(BROWSER_FLAGS)

.PHONY: bench
bench: ## Benchmark against PostGraphile at a million applications (flags go in ARGS)
	$(GO_BUILD) -o bin/bench ./bench
	@exec bin/bench $(ARGS)

.PHONY: test-clients
test-clients: need-node ## Run the graphql-http audit and the real Apollo Client (needs Node.js 20)
	cd internal/tests/clienttest && npm ci --ignore-scripts --no-audit --no-fund && npm run --silent typecheck && npm run --silent manifest
	go test -trimpath -tags clients -count=1 $(TESTFLAGS) ./internal/tests/clienttest

.PHONY: vet
vet: ## Run go vet, on tagged tests too
	go vet -trimpath -tags $(BUILD_TAGS) ./...
	go -C $(EXAMPLE) vet -trimpath ./...

.PHONY: lint
lint: $(GOLANGCI_LINT) ## Run golangci-lint, on tagged tests too
	$(TRIMPATH) GOLANGCI_LINT_CACHE='$(LINT_CACHE)' $(GOLANGCI_LINT) run --build-tags $(BUILD_TAGS) ./...
	cd $(EXAMPLE) && $(TRIMPATH) GOLANGCI_LINT_CACHE='$(LINT_CACHE)' $(abspath $(GOLANGCI_LINT)) run ./...

bin/golangci-lint: scripts/install-linter
	scripts/install-linter $@

.PHONY: generate
generate: ## Regenerate the generated code
	$(TRIMPATH) go generate ./...
	$(TRIMPATH) go -C $(EXAMPLE) generate

.PHONY: check-generated
check-generated: ## Fail if generated code or go.mod is out of date
	scripts/unchanged-by $(MAKE) --no-print-directory generate
	go mod tidy -diff
	go -C $(EXAMPLE) mod tidy -diff
