version: 2
project_name: cardwalk
before:
  hooks:
    - sh -c 'mkdir -p bin/completions && for shell in bash zsh fish; do go run ./cmd/cardwalk completion $shell > bin/completions/cardwalk.$shell; done'
builds:
  - main: ./cmd/cardwalk
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: [-s -w]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs/*
      - src: bin/completions/*
        dst: completions
