#!/usr/bin/env bash
# Names the build after its source: the action's ref may be a branch, and `hashFiles` sees only the workspace.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

digest=$(find Cargo.toml Cargo.lock src lints -type f | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat |
    git hash-object --stdin)
# A binary from a newer runner image may need a newer C library.
echo "key=mcp-lint-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$digest" >>"$GITHUB_OUTPUT"
