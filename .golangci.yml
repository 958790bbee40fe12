version: "2"

run:
  relative-path-mode: gomod

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    # Imports point inward: adapters and app to ports, ports to domain.
    depguard:
      rules:
        domain:
          list-mode: strict
          files: ["${base-path}/domain/**", "!$test"]
          allow: [$gostd]
        ports:
          list-mode: strict
          files: ["${base-path}/ports/**", "!$test"]
          allow: [$gostd, github.com/orderd/orderd/domain]
        app:
          list-mode: lax
          files: ["${base-path}/app/**", "!$test"]
          deny:
            - pkg: github.com/orderd/orderd/adapters
              desc: app reaches a store through ports
            - pkg: github.com/orderd/orderd/internal/serving/httpapi
              desc: the HTTP layer calls app, never the reverse
        adapters:
          list-mode: lax
          files: ["${base-path}/adapters/**", "!$test"]
          deny:
            - pkg: github.com/orderd/orderd/app
              desc: an adapter knows only ports and domain
        json:
          list-mode: lax
          files: ["!${base-path}/domain/**", "!${base-path}/internal/testkit/**", "!$test"]
          deny:
            - pkg: encoding/json
              desc: use github.com/go-json-experiment/json; only the domain is held to the standard library
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      # The methods that implement a port are documented on the port.
      - linters: [revive]
        text: "exported method .* should have comment"

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
