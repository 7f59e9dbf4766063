#!/usr/bin/env bash
# Asks `terraform console` for each expression in tests/cases/console/answers.txt, and writes its answer
# after the arrow. To add a case, add its expression on a line of its own. Needs Linux, for `unshare`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../tests/cases/console"

console() { ../../../scripts/offline.sh terraform console -no-color 2>/dev/null; }

while IFS= read -r line; do
  expression="${line%% ⇒ *}"
  answer="$(console <<<"$expression")" || answer=error
  printf '%s ⇒ %s\n' "$expression" "$(printf '%s\n' "$answer" | sed 's/^ *//' | paste -sd ' ')"
done <answers.txt >answers.new
mv answers.new answers.txt
