# The analysis crosses files, so neither hook takes file names. pre-commit hides the output of a hook that passes, so
# warnings are denied.
- id: mcp-lint
  name: cargo mcp-lint
  description: Lint Rust MCP servers and clients, with a linter that pre-commit builds
  entry: cargo-mcp-lint
  language: rust
  args: [--workspace, -D, warnings]
  files: &files '\.rs$|(^|/)(Cargo\.toml|Cargo\.lock|mcp-lint-baseline\.json)$'
  pass_filenames: false

- id: mcp-lint-system
  name: cargo mcp-lint
  description: Lint Rust MCP servers and clients, with the linter that is already installed
  entry: cargo mcp-lint
  language: system
  args: [--workspace, -D, warnings]
  files: *files
  pass_filenames: false
