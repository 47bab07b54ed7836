#!/bin/sh
# Checks that plain amd64, GOAMD64=v3 and arm64 (under qemu-user) builds compute the
# same pinned figures and write the same pinned report. Run it on amd64 Linux.
set -eux
cd "$(dirname "$0")/.."

set -- -count=1 -run '^TestPinned' ./statsgate ./reports
GOARCH=amd64 GOAMD64=v1 go test "$@"
GOARCH=amd64 GOAMD64=v3 go test "$@"
GOARCH=arm64 go test -exec qemu-aarch64 "$@"
