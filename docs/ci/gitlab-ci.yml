# Copy into .gitlab-ci.yml. It expects a campaign at evals/campaign.toml, and a checkout of
# gradebox, such as a submodule, at tools/gradebox.
gradebox:
  stage: test
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  script:
    # Python and JavaScript graders need `just install` in its place.
    - go install -C tools/gradebox ./cmd/gradebox
    # Record the candidate's outputs here, unless they are committed.
    # The job fails unless the verdict is nominated.
    - gradebox run evals/campaign.toml --out gradebox-out
  artifacts:
    when: always
    expose_as: gradebox report
    # Not the whole folder: results.jsonl names val cases and holds their notes.
    paths:
      - gradebox-out/report.html
      - gradebox-out/report.md
      - gradebox-out/forest.svg
    reports:
      junit: gradebox-out/junit.xml
