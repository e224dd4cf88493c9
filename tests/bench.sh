#!/bin/sh
# bench.sh XRAST BACKENDS SCENE...: a table of median milliseconds a frame. An empty BACKENDS means all that
# run on this CPU.
set -eu
xrast=$1
backends=$2
shift 2
if [ -z "$backends" ]; then
    info=$("$xrast" info --json)
    backends=$(printf %s "$info" | tr -d '\n" ' | sed 's/.*backends:\[\([^]]*\)\].*/\1/; s/,/ /g')
fi

printf '%-24s' 'ms a frame'
for backend in $backends; do
    printf '%11s' "$backend"
done
for scene; do
    printf '\n%-24s' "$(basename "$scene" .json)"
    for backend in $backends; do
        length=--duration=1
        # Its frames take seconds.
        [ "$backend" != reference ] || length=--runs=1
        result=$("$xrast" bench "$scene" --backend "$backend" "$length" --json)
        LC_ALL=C printf '%11.1f' "$(printf %s "$result" | sed -n 's/.*"median_ms": *\([0-9.]*\).*/\1/p')"
    done
done
echo
