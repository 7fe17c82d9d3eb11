version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - makezero
    - misspell
    - nilnesserr
    - nolintlint
    - reassign
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        lsp-edge:
          list-mode: lax
          files:
            - $all
            - "!${config-path}/bridge/**"
            - "!${config-path}/cmd/**"
            - "!${config-path}/tools/demo/**"
            - "!${config-path}/test/**"
          deny:
            - pkg: github.com/reasonix-ls/reasonix-ls/bridge/lsp
              desc: only bridge, cmd and test clients speak LSP
        one-choice-of-presenter:
          list-mode: lax
          files:
            - ${config-path}/bridge/*.go
            - "!${config-path}/bridge/initialize.go"
          deny:
            - pkg: github.com/reasonix-ls/reasonix-ls/bridge/rich
              desc: only initialize knows which presenter there is
            - pkg: github.com/reasonix-ls/reasonix-ls/bridge/plain
              desc: only initialize knows which presenter there is
        sdk-stands-alone:
          list-mode: strict
          files:
            - ${config-path}/extension/*.go
            - "!$test"
          allow:
            - $gostd
            - github.com/go-json-experiment/json
            - go.lsp.dev/jsonrpc2
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    paths:
      - node_modules

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
