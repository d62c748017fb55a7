#!/usr/bin/env bash
# Fills fuzz/corpus with inputs to start from, taken from the fixtures and the docs.
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p fuzz/corpus/{format_string,suppressions,macro_rules,pipeline}

find ui-tests -name '*.rs' | while read -r fixture; do
    name=${fixture//\//-}
    cp "$fixture" "fuzz/corpus/pipeline/$name"
    if grep -q 'macro_rules!' "$fixture"; then cp "$fixture" "fuzz/corpus/macro_rules/$name"; fi
done
grep -rhoP --include='*.rs' 'format!\(\K"[^"]*"[^()]*' ui-tests | sort -u | split -l 1 -a 3 - fuzz/corpus/format_string/seed-
grep -hE -B2 -A4 'mcp-lint:|mcp_lint::' docs/adopting.md tests/cli/suppression.rs | split -l 8 - fuzz/corpus/suppressions/seed-
