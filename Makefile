TOOLS ?= .tools
SOAK ?= 30m
FOR ?= 1m
BACKENDS := memory embedded redis mysql postgres etcd

BIN := $(abspath $(TOOLS))/bin
BINARY := $(CURDIR)/bin/orderd
WEB := internal/serving/console/web
VENDURE := integrations/vendure

# Programs on the user's PATH come first. Debian keeps its servers in /usr/sbin.
export PATH := $(PATH):/usr/sbin:$(BIN):$(abspath $(TOOLS))/servers/bin

# As in the archives. Only the race detector needs a C compiler.
export CGO_ENABLED := 0

# Results depend on servers that Go's test cache cannot see, hence -count=1.
GO_TEST := ORDERD_TEST_BINARY="$(BINARY)" go test -count=1
INSTALL := bash scripts/install-tools.sh "$(abspath $(TOOLS))"
# Before version 4.4, make looks for a command on the PATH that it was started with. env looks on the one above.
NPM := env npm

.PHONY: help run drop build tools node test quick contract lint lint-typescript console generate check-generated soak simulate bench dist

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' Makefile

run: build ## Build orderd and serve; ARGS adds flags
	bin/orderd serve $(ARGS)

drop: build ## Run the example storefront with a simulated crowd; ARGS adds flags
	sh examples/drop/run.sh bin/orderd $(ARGS)

# orderd version reads the commit that -buildvcs records, which GOFLAGS may have turned off.
build: ## Build bin/orderd
	go build $(if $(wildcard .git),$(shell git rev-parse HEAD >/dev/null 2>&1 && echo -buildvcs=true)) -o bin/orderd ./cmd/orderd

tools: ## Install the servers and the browser that tests need, unless they are on PATH
	@$(INSTALL) redis mysql postgres pgbouncer etcd promtool jq chromium

node:
	@$(INSTALL) node

test: tools build $(VENDURE)/node_modules/.installed ## Run every test, with the race detector
	CGO_ENABLED=1 $(GO_TEST) -race -p 2 -timeout 40m ./...

quick: ## Run the tests that need no server, without the race detector
	go test $(NEED_NO_SERVER)

NEED_NO_SERVER := ./domain ./app ./client ./cmd/orderd ./adapters/memory ./adapters/embedded ./test/simulation \
	./internal/process/... ./internal/storage/... ./adapters/kv ./internal/testkit/golden \
	$(addprefix ./internal/serving/,apikey fair httpapi stockfile webhook) \
	$(addprefix ./internal/tools/,bench bench/setup config progress)

contract: ## Run the contract suite on BACKEND: memory, embedded, redis, mysql, postgres or etcd
	$(if $(filter $(BACKENDS),$(BACKEND)),,$(error Set BACKEND to one of: $(BACKENDS)))
	@$(INSTALL) $(filter $(BACKEND),$(SERVERS_TO_START))
	CGO_ENABLED=1 go test -count=1 -race -timeout 20m -run '^TestContract$$' ./adapters/$(BACKEND)/

# A server that the user points the suite at needs no installing.
SERVERS_TO_START := $(if $(ORDERD_TEST_REDIS_URL),,redis) $(if $(ORDERD_TEST_MYSQL_DSN),,mysql) \
	$(if $(ORDERD_TEST_POSTGRES_URL),,postgres) $(if $(ORDERD_TEST_ETCD_ENDPOINTS),,etcd)

lint: $(TOOLS)/bin/golangci-lint lint-typescript ## Lint all Go and TypeScript, and check that imports point inward
	"$(BIN)/golangci-lint" run ./...

# Each folder with a package.json checks its types. The console's check also lints them all.
PACKAGES := $(WEB) $(VENDURE) $(patsubst %/package.json,%,$(wildcard examples/*/package.json))

lint-typescript: $(PACKAGES:=/node_modules/.installed) ## Lint and type-check the console, the Vendure plugin and the examples
	for package in $(PACKAGES); do $(NPM) --prefix $$package run check || exit; done

console: $(WEB)/node_modules/.installed ## Rebuild the console's committed bundle
	$(NPM) --prefix $(WEB) run build

generate: $(TOOLS)/bin/wire console examples/drop/node_modules/.installed ## Rewrite the injectors in cmd/orderd, and the pages' scripts
	$(NPM) --prefix examples/drop run build
	"$(BIN)/wire" gen ./cmd/orderd

check-generated: $(TOOLS)/bin/wire $(WEB)/node_modules/.installed ## Fail if the injectors or the console's bundle are stale
	"$(BIN)/wire" diff ./cmd/orderd
	$(NPM) --prefix $(WEB) run check-built

# Go adds up the parts of a duration, so the timeout is twice SOAK and 20 minutes.
soak: tools build ## Run the fault tests for SOAK (default 30m)
	ORDERD_SOAK=$(SOAK) $(GO_TEST) -v -timeout $(SOAK)$(SOAK)20m ./test/faults

simulate: ## Simulate fresh seeds for FOR (default 1m), or trace one SEED
	go test -count=1 -v -timeout 0 -run '^TestSeeds$$' ./test/simulation -simulation.for $(FOR) $(if $(SEED),-simulation.seed $(SEED))

bench: tools build ## Benchmark the backends; ARGS adds flags
	ORDERD_TEST_BINARY="$(BINARY)" go run ./internal/testkit/benchservers $(ARGS)

dist: ## Build archives for Linux and macOS, with checksums, in dist/
	bash scripts/dist.sh

$(TOOLS)/bin/golangci-lint $(TOOLS)/bin/wire: tools/dev/go.mod tools/dev/go.sum
	GOBIN="$(BIN)" go -C tools/dev install tool

%/node_modules/.installed: %/package-lock.json | node
	$(NPM) --prefix $* ci --ignore-scripts
	@touch $@
