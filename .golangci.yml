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
    # Imports go one way: cmd, tools, serving, then app, adapters or client, then storage, process, ports, domain.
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
        process:
          list-mode: lax
          files: ["${base-path}/internal/process/**", "!$test"]
          deny: &upward [{pkg: github.com/orderd/orderd, desc: imports go one way}]
          allow:
            - github.com/orderd/orderd/domain
            - github.com/orderd/orderd/ports
            - github.com/orderd/orderd/internal/process
        storage:
          list-mode: lax
          files: ["${base-path}/internal/storage/**", "!$test"]
          deny: *upward
          allow:
            - github.com/orderd/orderd/domain
            - github.com/orderd/orderd/ports
            - github.com/orderd/orderd/internal/process
            - github.com/orderd/orderd/internal/storage
        client:
          list-mode: lax
          files: ["${base-path}/client/**", "!$test"]
          deny: *upward
          allow:
            - github.com/orderd/orderd/domain
            - github.com/orderd/orderd/internal/process
        app:
          list-mode: lax
          files: ["${base-path}/app/**", "!$test"]
          deny: *upward
          allow:
            - github.com/orderd/orderd/domain
            - github.com/orderd/orderd/ports
            - github.com/orderd/orderd/internal/process
            - github.com/orderd/orderd/internal/storage
        adapters:
          list-mode: lax
          files: ["${base-path}/adapters/**", "!$test"]
          deny: *upward
          allow:
            - github.com/orderd/orderd/domain
            - github.com/orderd/orderd/ports
            - github.com/orderd/orderd/internal/process
            - github.com/orderd/orderd/internal/storage
            - github.com/orderd/orderd/adapters
        serving:
          list-mode: lax
          files: ["${base-path}/internal/serving/**", "!$test"]
          deny: *upward
          allow:
            - github.com/orderd/orderd/domain
            - github.com/orderd/orderd/ports
            - github.com/orderd/orderd/internal/process
            - github.com/orderd/orderd/internal/storage
            - github.com/orderd/orderd/app
            - github.com/orderd/orderd/client
            - github.com/orderd/orderd/internal/serving
        tools:
          list-mode: lax
          files: ["${base-path}/internal/tools/**", "!$test"]
          deny: [{pkg: github.com/orderd/orderd/internal/testkit, desc: imports go one way}]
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
