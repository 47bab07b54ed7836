version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - nolintlint
    - unconvert
    - usetesting
  exclusions:
    presets:
      - std-error-handling
    rules:
      # These two do not know that the host calls a go:wasmexport function, so they see it all as dead.
      - path: graders/sdk/exports_wasip1\.go
        linters: [unused, ineffassign]
formatters:
  enable:
    - gofmt
