name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup update stable && rustup default stable
      - run: .ci/run

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup update stable && rustup default stable
      # The example has faults on purpose, so they only warn.
      - uses: ./
        with:
          working-directory: examples/bookshop
          args: -W all
          sarif-file: mcp-lint.sarif
      - run: jq --exit-status '.runs[0].results | length > 0' mcp-lint.sarif
