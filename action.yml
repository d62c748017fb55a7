name: cargo mcp-lint
description: Annotate mistakes in how Rust MCP servers and clients report and read tool errors

inputs:
  args:
    description: Arguments for `cargo mcp-lint`, split at white space
    default: --workspace -D warnings
  working-directory:
    description: The folder to run in
    default: .
  since:
    description: Annotate only findings on lines changed since the merge base with this revision
    default: ""
  sarif-file:
    description: Also write a SARIF report to this path, relative to the repository's root
    default: ""

runs:
  using: composite
  steps:
    - name: Identify the build
      id: build
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/cache-key.sh"

    - name: Restore the linter
      id: restore
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/mcp-lint
        key: ${{ steps.build.outputs.key }}

    - name: Install the linter
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    # Saved now, because a job that fails on findings would not save it afterwards.
    - name: Save the linter
      if: steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/mcp-lint
        key: ${{ steps.build.outputs.key }}

    - name: Lint
      shell: bash
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/action/lint.sh"
