version: "2"
linters:
  enable: [bodyclose, depguard, errorlint, gocritic, lll, misspell, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    lll: { line-length: 120, tab-width: 4 }
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments: [{ allowed-packages: [github.com/cardwalk/cardwalk/fetch/sitetest] }]
    staticcheck:
      dot-import-whitelist: [github.com/cardwalk/cardwalk/fetch/sitetest]
    # Imports run one way: cmd → ui → fetch → model.
    depguard:
      rules:
        model:
          files: ["**/model/**", "!$test"]
          deny:
            - pkg: github.com/cardwalk/cardwalk/fetch
            - pkg: github.com/cardwalk/cardwalk/ui
            - pkg: os
        fetch:
          files: ["**/fetch/**"]
          deny:
            - pkg: github.com/cardwalk/cardwalk/ui
        terminal:
          files: ["!**/ui/**"]
          deny:
            - pkg: github.com/charmbracelet/bubble
            - pkg: github.com/charmbracelet/lipgloss
        program:
          files: ["!$test"]
          deny:
            - pkg: github.com/cardwalk/cardwalk/fetch/sitetest
  exclusions:
    presets: [std-error-handling]
    rules:
      - { linters: [lll], source: 'jsonschema:"' } # a struct tag cannot be broken
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
