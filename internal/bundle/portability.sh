#!/bin/sh
# Checks that an arm64 build (under qemu-user) packs the same bytes as an amd64
# one, and reproduces its bundles. Run it on amd64 Linux.
set -eu
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

GOARCH=amd64 go build -o "$scratch/amd64" ./cmd/gradebox
GOARCH=arm64 go build -o "$scratch/arm64" ./cmd/gradebox
ssh-keygen -q -t ed25519 -N '' -f "$scratch/key"
for form in tar.zst tgz; do
	"$scratch/amd64" pack fixtures/arithmetic -o "$scratch/amd64.$form" --sign "$scratch/key"
	qemu-aarch64 "$scratch/arm64" pack fixtures/arithmetic -o "$scratch/arm64.$form" --sign "$scratch/key"
	cmp "$scratch/amd64.$form" "$scratch/arm64.$form"
done
qemu-aarch64 "$scratch/arm64" inspect "$scratch/amd64.tar.zst" --expect nominated
qemu-aarch64 "$scratch/arm64" inspect fixtures/bundles/format1.tar.zst --expect nominated
