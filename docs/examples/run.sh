#!/bin/sh
# run.sh check|update BUILD: builds each example that has a picture in golden/ against the libraries in BUILD, runs
# it, and compares what it draws with that picture, or replaces the picture.
set -e
examples=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$2" && pwd)
mkdir -p "$build/examples"
cd "$build/examples"
for golden in "$examples"/golden/*.png; do
    name=$(basename "$golden" .png)
    library=libxrast.a
    [ "$name" != triangle ] || library=libxrast-core.a
    # shellcheck disable=SC2086 # The flags are several words.
    ${CC:-cc} $CFLAGS -std=c11 -ffp-contract=off -Wall -Wextra -Wpedantic -Werror -I"$examples/../../include" \
        "$examples/$name.c" "$build/$library" -lm -pthread -o "$name"
    rm -f "$name.png"
    "./$name"
    if [ "$1" = update ]; then
        cp "$name.png" "$golden"
    else
        printf '%s: ' "$name"
        "$build/xrast" compare "$golden" "$name.png"
    fi
done
