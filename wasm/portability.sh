#!/bin/sh
# Checks that arm64 (under qemu-user) and GOAMD64=v3 builds give the same results,
# statuses and fuel as plain amd64. Run it on amd64 Linux.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# outcomes NAME [EMULATOR] runs the tests that pin results, and keeps what the Go guests did.
outcomes() {
	name=$1
	shift
	go test -c -o "$work/test" .
	if ! "$@" "$work/test" -test.v -test.run 'Portable|SpecSuite|GoGuests' >"$work/log" 2>&1; then
		grep -v -e '^=== ' -e '--- PASS' -e 'outcome of' "$work/log"
		exit 1
	fi
	grep 'outcome of' "$work/log" >"$work/unsorted"
	sort "$work/unsorted" >"$work/$name"
	diff "$work/amd64" "$work/$name"
	echo "$name: ok"
}

(export GOARCH=amd64 GOAMD64=v1 && outcomes amd64)
(export GOARCH=amd64 GOAMD64=v3 && outcomes amd64-v3)
(export GOARCH=arm64 && outcomes arm64 qemu-aarch64)
