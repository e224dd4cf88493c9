#!/bin/sh
# Prints what n x-ray effects cost by each of three methods, as a Markdown table. For each n the three
# scenes draw the same picture.
#
#     scenes/effects/measure.sh build/xrast [BENCH OPTION]...
set -eu
xrast=${1:?usage: $0 XRAST [BENCH OPTION]...}
shift

field() {
    printf '%s\n' "$result" | sed -n "s/^ *\"$1\": \([^,]*\),*\$/\1/p"
}

echo '| Effects | Method | Cameras | Draw calls | ms a frame |'
echo '|---:|---|---:|---:|---:|'
for n in 1 4 16; do
    for method in subshaders cameras two-pass; do
        result=$("$xrast" bench "$(dirname "$0")/$method-$n.json" --json "$@")
        LC_ALL=C awk -v n="$n" -v method="$method" -v cameras="$(field cameras)" -v draws="$(field draws)" \
            -v ms="$(field median_ms)" 'BEGIN { printf "| %d | %s | %d | %d | %.2f |\n", n, method, cameras, draws, ms }'
    done
done
