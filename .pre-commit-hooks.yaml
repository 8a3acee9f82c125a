# pre-commit names no deleted file, so git is asked for those.
- &check
  id: inp2out-check
  name: inp2out check
  description: Checks the tests that the commit affects. Builds inp2out, which needs Rust.
  entry: >-
    sh -c 'git diff --cached --no-renames --name-only --diff-filter=D | inp2out check --affected - "$@"' inp2out
  language: rust
  always_run: true
  require_serial: true

- <<: *check
  id: inp2out-check-installed
  description: Checks the tests that the commit affects, with the inp2out that is installed.
  language: system
