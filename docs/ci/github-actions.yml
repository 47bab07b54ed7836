# Copy to .github/workflows/gradebox.yml. It expects a campaign at evals/campaign.toml, and a
# checkout of gradebox, such as a submodule, at tools/gradebox.
name: gradebox

on:
  pull_request:

permissions:
  contents: read
  pull-requests: write # for the comment alone

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version-file: tools/gradebox/go.mod
          cache-dependency-path: tools/gradebox/go.sum

      # Python and JavaScript graders need `just install` in its place.
      - name: Install gradebox
        run: go install -C tools/gradebox ./cmd/gradebox

      # Record the candidate's outputs here, unless they are committed.

      # The job fails unless the verdict is nominated.
      - name: Grade and gate
        run: gradebox run evals/campaign.toml --out gradebox-out

      - name: Write the job summary
        if: ${{ !cancelled() && hashFiles('gradebox-out/report.md') != '' }}
        run: cat gradebox-out/report.md >> "$GITHUB_STEP_SUMMARY"

      # A fork's token may not comment.
      - name: Comment on the pull request
        if: ${{ !cancelled() && hashFiles('gradebox-out/report.md') != '' && !github.event.pull_request.head.repo.fork }}
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: gh pr comment "$PULL_REQUEST" --body-file gradebox-out/report.md --edit-last --create-if-none

      # Not the whole folder: results.jsonl names val cases and holds their notes.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gradebox-report
          path: |
            gradebox-out/report.html
            gradebox-out/junit.xml
            gradebox-out/forest.svg
