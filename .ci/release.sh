#!/usr/bin/env bash
# release.sh DIR tries this machine's archive in DIR, and a plain install from a clone of
# the last commit, as a user would: outside the checkout, with an empty home folder.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
dist=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

(cd "$dist" && sha256sum --quiet --check SHA256SUMS)
tar -xzf "$dist"/gradebox-*-"$(go env GOHOSTOS)-$(go env GOHOSTARCH)".tar.gz -C "$work" --strip-components=1
git clone --quiet "file://$root" "$work/clone"
CGO_ENABLED=0 GOBIN=$work/installed go install -C "$work/clone" -trimpath ./cmd/gradebox
rm -rf "$work/clone"

cd "$work"
archived() { env -i HOME="$work/home" ./gradebox "$@"; }
installed() { env -i HOME="$work/home" installed/gradebox "$@"; }
for gradebox in archived installed; do
	$gradebox run fixtures/arithmetic --out "$gradebox-out" >/dev/null
	$gradebox pack fixtures/arithmetic -o "$gradebox.tar.zst" >/dev/null
done
cmp archived-out/report.json installed-out/report.json
archived inspect installed.tar.zst --expect nominated >/dev/null
installed inspect archived.tar.zst --expect nominated >/dev/null

# Only the archive has the runtimes, and its bundles carry them to the other.
printf 'def grade(output, expected):\n    return str(expected) in output.replace(",", "")\n' >fixtures/arithmetic/grade.py
sed -i 's/"number"/"grade.py"/' fixtures/arithmetic/campaign.toml
archived pack fixtures/arithmetic -o python.tar.zst >/dev/null
installed inspect python.tar.zst >/dev/null
if installed run fixtures/arithmetic 2>refusal; then exit 1; fi
grep -q 'just runtimes' refusal
grep -q 'the python runtime' THIRD_PARTY_LICENSES.txt
echo "release: the archive and a plain install both run, pack and inspect"
