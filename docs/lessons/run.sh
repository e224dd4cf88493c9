#!/bin/sh
# run.sh update|check XRAST, from the root of the repository. In the pages below, a console block holds commands
# and their whole output, and the title of a picture is the command that draws it. `update` brings both up to
# date, and `check` fails if either is not.
set -eu
mode=$1
program=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
ln -s "$program" "$work/xrast"
PATH=$work:$PATH
status=0

with_fresh_output() {
    in_block=false
    while IFS= read -r line; do
        case $in_block,$line in
        'false,```console') in_block=true ;;
        'true,```') in_block=false ;;
        'true,$ '*)
            printf '%s\n' "$line"
            bash -o pipefail -c "${line#'$ '}" </dev/null 2>&1 || { echo "failed: $line" >&2 && return 1; }
            continue
            ;;
        true,*) continue ;;
        esac
        printf '%s\n' "$line"
    done
}

for page in docs/lessons/*.md docs/check.md docs/inspecting.md; do
    with_fresh_output <"$page" >"$work/page"
    if [ "$mode" = update ]; then
        cp "$work/page" "$page"
    else
        diff -u "$page" "$work/page" || status=1
    fi

    grep -o '([^ (]*\.png "xrast [^"]*")' "$page" | sed 's/^(\([^ ]*\) "\(.*\)")$/\1 \2/' >"$work/pictures"
    while read -r name command; do
        picture=${page%/*}/$name
        sh -c "$command -o \"\$1\"" draw "$work/picture.png"
        if ! xrast compare "$picture" "$work/picture.png" >/dev/null 2>&1; then
            if [ "$mode" = update ]; then
                cp "$work/picture.png" "$picture"
            else
                echo "$picture is not what this draws: $command"
                status=1
            fi
        fi
    done <"$work/pictures"
done
[ "$status" = 0 ] || echo 'run make lessons, and read the pages that change' >&2
exit "$status"
