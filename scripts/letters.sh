#!/usr/bin/env bash
# Writes how surprising each letter is after each other, in the names that the catalogs hold.
set -euo pipefail
cd "$(dirname "$0")/.."

{
  echo '# Written by scripts/letters.sh. A row for each letter, and a last one for the start of a word. Each row has a'
  echo '# digit in base 36 for each letter that may follow: its cost in half bits.'
  echo '[costs]'
  gzip -dc assets/catalogs/*.json.gz | grep -oE '"[a-z][a-z_]+"' | tr -d '"' | sort -u | awk -F_ '
    # A pair counts once for each word that has it, and once for each two words that it joins.
    function count(a, b) { pairs[a, b]++; rows[a]++ }
    {
      for (w = 1; w <= NF; w++) {
        if ($w == "") continue
        if (!words[$w]++) {
          count("^", substr($w, 1, 1))
          for (i = 1; i < length($w); i++) count(substr($w, i, 1), substr($w, i + 1, 1))
        }
        if (w > 1 && $(w - 1) != "" && !joins[$(w - 1), $w]++) join[substr($(w - 1), length($(w - 1))), substr($w, 1, 1)]++
      }
    }
    END {
      letters = "abcdefghijklmnopqrstuvwxyz^"
      for (key in join) { split(key, ab, SUBSEP); pairs[key] += join[key] / 8; rows[ab[1]] += join[key] / 8 }
      for (a = 1; a <= 27; a++) {
        row = substr(letters, a, 1); line = ""
        for (b = 1; b <= 26; b++) {
          share = 0.98 * pairs[row, substr(letters, b, 1)] / rows[row] + 0.02 / 26
          line = line substr("0123456789abcdefghijklmnopqrstuvwxyz", int(-2 * log(share) / log(2) + 1.5), 1)
        }
        print line
      }
    }'
} >crates/eval/src/redact/letters.txt
