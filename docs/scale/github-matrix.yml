# Copy to .github/workflows/gradebox.yml. It expects a campaign at evals/campaign.toml, and a
# checkout of gradebox, such as a submodule, at tools/gradebox.
name: gradebox

on:
  workflow_dispatch:

permissions:
  contents: read

env:
  SHARDS: 4 # change the matrix with it

jobs:
  grade:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v5
        with: { submodules: true, persist-credentials: false }
      - uses: actions/setup-go@v6
        with: { go-version-file: tools/gradebox/go.mod, cache-dependency-path: tools/gradebox/go.sum }
      - run: go install -C tools/gradebox ./cmd/gradebox
      - run: gradebox run evals/campaign.toml --shard "${{ matrix.shard }}/$SHARDS" --out shard
      # A shard holds the graders' notes, on val cases too.
      - uses: actions/upload-artifact@v4
        with: { name: "shard-${{ matrix.shard }}", path: shard, retention-days: 1, overwrite: true }

  merge:
    needs: grade
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: { submodules: true, persist-credentials: false }
      - uses: actions/setup-go@v6
        with: { go-version-file: tools/gradebox/go.mod, cache-dependency-path: tools/gradebox/go.sum }
      - run: go install -C tools/gradebox ./cmd/gradebox
      - uses: actions/download-artifact@v4
        with: { pattern: shard-*, path: shards }
      - run: gradebox merge evals/campaign.toml shards/* --out gradebox-out
      - if: ${{ !cancelled() && hashFiles('gradebox-out/report.md') != '' }}
        run: cat gradebox-out/report.md >> "$GITHUB_STEP_SUMMARY"
