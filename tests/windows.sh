#!/bin/bash
# windows.sh FOLDER XRAST: runs FOLDER/xrast.exe under Wine as a user would, in a folder with spaces and Chinese
# in its name, and holds what it writes to what the native XRAST writes.
set -euo pipefail
built=$(realpath "$1")
native=$(realpath "$2")
root=$PWD
top=$(mktemp -d)
export WINEPREFIX=$top/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
trap 'wineserver -k || true; rm -rf "$top"' EXIT

fail() {
    echo "error: line ${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# expect STATUS ARGUMENT...: leaves the two streams in the files out and err.
expect() {
    local status=0
    wine "$program" "${@:2}" 2>"$top/err" | cat >"$top/out" || status=$?
    ((status == $1)) || fail "xrast ${*:2} gave $status, not $1: $(cat "$top/err" "$top/out" | tail -n 20)"
}

said() {
    grep -qF -- "$1" "$top/out" "$top/err" || fail "'$1' is not in: $(cat "$top/err" "$top/out")"
}

# same_as_native ARGUMENT...: the same bytes on standard output.
same_as_native() {
    expect 0 "$@"
    "$native" "$@" | cmp - "$top/out" || fail "xrast $* prints other bytes on Windows"
}

wait_until() {
    for _ in $(seq 300); do
        "$@" && return
        sleep 0.1
    done
    fail "waited in vain for: $*"
}

mkdir "$WINEPREFIX" "$top/我的 项目"
wineboot --init 2>/dev/null
cd "$top/我的 项目"
# Alone in its folder, so that it can lean on no DLL of ours or of the compiler's.
cp "$built/xrast.exe" .
program=$PWD/xrast.exe

echo 'every golden, also as git checks them out with CRLF'
cp -R "$root/scenes" "$root/golden" .
find scenes golden -type f ! -name '*.png' -exec sed -i 's/$/\r/' {} +
expect 0 test scenes --golden golden
tail -n 1 "$top/out"

echo 'every back end, and threads'
expect 0 info --json
backends() { tr -d '\n" ' | sed 's/.*backends:\[\([^]]*\)\].*/\1/; s/,/ /g'; }
[[ $(backends <"$top/out") == "$("$native" info --json | backends)" ]] || fail 'the back ends differ'
for backend in $(backends <"$top/out"); do
    expect 0 test 'scenes\xray\stencil.json' --golden golden --backend "$backend" --threads 3
done

echo 'init, render and pipes'
expect 0 init '场景 一'
scene='场景 一/scene.json'
expect 0 render '场景 一\scene.json' -o '图 像.png'
"$native" render "$scene" -o native.png
cmp '图 像.png' native.png
same_as_native render "$scene" -o -
same_as_native render "$scene" --raw

echo 'drive letters, UNC paths and long paths'
ln -s "$PWD" "$WINEPREFIX/dosdevices/x:"
mkdir -p "$WINEPREFIX/dosdevices/unc/server"
ln -s "$PWD" "$WINEPREFIX/dosdevices/unc/server/share"
expect 0 render 'X:\场景 一\scene.json' -o 'X:/drive.png'
expect 0 render '\\server\share\场景 一\scene.json' -o '\\server\share\unc.png' --dump '\\server\share\new\dump'
long=$(printf 'folder-%040d/' 1 2 3 4 5 6 7)
expect 0 render "$scene" --dump "$long"
cmp drive.png native.png
cmp unc.png native.png
cmp new/dump/depth.png "$long/depth.png"

echo 'explain, check and report'
same_as_native explain "$scene" 480 270 --json
same_as_native check scenes/check/self-occlusion.json --json
expect 0 report "$scene" --size 160x90 -o '报 告.html'
"$native" report "$scene" --size 160x90 -o native.html
cmp '报 告.html' native.html

echo 'test, passing and failing'
expect 0 test '场景 一' --golden '场景 一\golden'
expect 1 test '场景 一' --golden '场景 一\golden' --set '*.ZTest=Always'
find . -name failures.html | grep -q . || fail 'there is no failure page'
expect 0 test 'X:\scenes\xray' --golden 'made\here' --update
"$native" test scenes/xray --golden made/there --update >/dev/null
diff -r made/here made/there

echo 'no input is replaced, and no file is half written'
cp scenes/assets/bricks.png before.png
expect 2 render scenes/xray/stencil.json -o 'X:\SCENES\xray\..\assets\Bricks.PNG'
said output-is-input
cmp scenes/assets/bricks.png before.png
expect 2 render '没 有.json' -o native.png
said '没 有.json'
cmp '图 像.png' native.png
mkdir taken.png
expect 2 render "$scene" -o taken.png

echo "a scene saved by PowerShell's >"
{ printf '\xff\xfe' && iconv -t UTF-16LE "$scene"; } >utf16.json
expect 2 render utf16.json -o unused.png
said 'save it as UTF-8'

echo '--watch, until Ctrl-C'
echo '{"width": 2, "height": 2, "cameras": [{"background": "#ff0000"}]}' >watched.json
set -m
wine "$program" render watched.json -o watched.png --watch >"$top/out" 2>&1 &
wait_until test -e watched.png
sed -i s/ff0000/00ff00/ watched.json
"$native" render watched.json -o native.png
wait_until cmp -s watched.png native.png
kill -INT $!
wait || true
! find . -name '*.tmp' | grep . || fail 'these temporary files were left'

echo 'the DLL and the static library'
for library in libxrast.dll.a libxrast.a; do
    x86_64-w64-mingw32-gcc -I"$root/include" "$root/docs/examples/triangle.c" "$built/$library" -o triangle.exe
    WINEPATH=$built wine triangle.exe
    "$native" compare triangle.png "$root/docs/examples/golden/triangle.png"
    rm triangle.png
done
