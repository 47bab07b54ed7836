# List the recipes.
default:
    @just --list --unsorted

# Run the tests.
test:
    go test ./...

# Install the tools (Debian, as root or with sudo), then run every check.
ci:
    .ci/run

# Run the formatters' checks, the linters and the type checkers.
lint:
    PATH="$(.ci/tools):$PATH" .ci/lint

# Rebuild the built-in graders' modules.
generate:
    go generate ./graders/builtin

# Build Python and JavaScript for the sandbox, where any gradebox of this user finds them.
runtimes:
    graders/runtimes/build.sh

_embedded:
    graders/runtimes/build.sh graders/runtimes/embedded

# Install one binary with both runtimes in it.
install: _embedded
    go install -tags runtimes ./cmd/gradebox

# Build the release archives into dist/, for every system or those named, and try this machine's.
dist *targets: _embedded
    rm -rf dist
    go run ./internal/dist -tags runtimes -licences 'graders/runtimes/embedded/*/LICENSES.txt' {{ targets }}
    .ci/release.sh dist

# Time whole processes beside their peers: `just bench`, `just bench all`, or by section.
bench *args:
    go run ./internal/bench {{ args }}

# Time the packages through their Go API.
bench-api:
    go test ./... -p 1 -run '^$' -bench .

# Measure the gates' error rates and power by simulation.
calibrate:
    go run ./internal/calibrate

# Kill runs, fill disks and race commands (Linux).
faults:
    go test -tags faults ./cmd/gradebox -run Fault -v

# Fuzz one target, as in `just fuzz ./wasm FuzzRewrite 10m`.
fuzz package target time="1m":
    go test {{ package }} -run '^$' -fuzz '^{{ target }}$' -fuzztime {{ time }}

# Compare results on arm64, under qemu-user, and GOAMD64=v3 with plain amd64.
portability:
    wasm/portability.sh
    reports/portability.sh
    internal/bundle/portability.sh

# Check that the command compiles for macOS and Windows.
cross:
    GOOS=darwin GOARCH=arm64 go build -gcflags='all=-N -l' -o /dev/null ./cmd/gradebox
    GOOS=windows GOARCH=amd64 go build -gcflags='all=-N -l' -o /dev/null ./cmd/gradebox
