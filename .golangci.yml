version: "2"

run:
  build-tags: [ops, clients]
  allow-parallel-runners: true

formatters:
  enable: [gofumpt]
  settings:
    gofumpt:
      module-path: hiregate

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - gosec
    - intrange
    - misspell
    - nilnesserr
    - noctx
    - nolintlint
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - wastedassign

  settings:
    # Imports go one way: resolvers -> loaders -> store -> authz.
    depguard:
      rules:
        authz:
          files: ["**/authz/**", "!$test"]
          deny:
            - { pkg: net/http, desc: authz knows no transport }
            - { pkg: github.com/jmoiron/sqlx, desc: authz writes SQL and store runs it }
            - { pkg: hiregate/internal/ats, desc: authz names no type of the domain }
            - { pkg: hiregate/store, desc: store imports authz }
            - { pkg: hiregate/loaders, desc: loaders import authz }
            - { pkg: hiregate/graph, desc: graph imports authz }
        store:
          files: ["**/store/**", "!$test"]
          deny:
            - { pkg: hiregate/loaders, desc: loaders import store }
            - { pkg: hiregate/graph, desc: graph imports store }
        loaders:
          files: ["**/loaders/**", "!$test"]
          deny:
            - { pkg: hiregate/graph, desc: resolvers import loaders }
        no-sql-above-store:
          files: ["**/graph/resolvers/**", "**/loaders/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: the only way to a row is the viewer's repository }
            - { pkg: github.com/jmoiron/sqlx, desc: the only way to a row is the viewer's repository }
            - { pkg: github.com/lib/pq, desc: the only way to a row is the viewer's repository }
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback # Deferred; it fails after every commit.
        - (*github.com/jmoiron/sqlx.Tx).Rollback
    gosec:
      excludes:
        - G104 # errcheck's job.
        - G204 # Programs and files are named by the operator, never by a request.
        - G304
        - G702
        - G703
        - G117 # It flags any JSON field named like a secret, tokens in replies included.
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      - path: _test\.go$|^internal/(apitest|opstest|pgtest)/
        linters: [gosec, noctx]
