#!/bin/sh
# Checks that arm64 (under qemu-user) and GOAMD64=v3 builds give the same results,
# statuses and fuel as plain amd64. Run it on amd64 Linux.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# outcomes GOARCH GOAMD64 [EMULATOR] runs the tests that pin results, and keeps what the Go guests did.
outcomes() {
	name=$1${2:+-$2}
	GOARCH=$1 GOAMD64=$2 go test -c -o "$work/test" .
	shift 2
	if ! "$@" "$work/test" -test.v -test.run 'Portable|Random|SpecSuite|GoGuests' >"$work/log" 2>&1; then
		grep -v -e '^=== ' -e '--- PASS' -e 'outcome of' "$work/log"
		exit 1
	fi
	grep 'outcome of' "$work/log" >"$work/unsorted"
	sort "$work/unsorted" >"$work/$name"
	diff "$work/amd64-v1" "$work/$name"
	echo "$name: ok"
}

outcomes amd64 v1
outcomes amd64 v3
outcomes arm64 "" qemu-aarch64
