#!/bin/sh
# provide.sh stb|check FOLDER COMPILER...: makes sure that the compiler can use the dependency, and prints the
# flags that link it. If the system lacks it, Debian's or Ubuntu's packages are unpacked in FOLDER, without
# root. The compiler's flags already name the headers there.
set -eu
name=$1
folder=$2
shift 2
mkdir -p "$folder"
log=$folder/$name.log
scratch=$(mktemp -d "$folder/scratch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM

builds() {
    program=$1
    shift
    printf '%b\n' "$program" >"$scratch/probe.c"
    "$@" -w -o "$scratch/probe" >>"$log" 2>&1
}

has_stb() {
    builds '#include <stb_image_write.h>' "$@" -E "$scratch/probe.c"
}

# Debian's Check is a static library that needs subunit. Elsewhere it is usually a shared one.
has_check() {
    unpacked=$(find "$folder" -name libcheck_pic.a -exec dirname {} +)
    for flags in '-lcheck_pic -lsubunit' -lcheck '-lcheck -lsubunit'; do
        flags="${unpacked:+-L$unpacked }$flags"
        # shellcheck disable=SC2086 # Several flags.
        if builds '#include <check.h>\nint main(void) { srunner_run_all(srunner_create(0), CK_ENV); }' \
            "$@" "$scratch/probe.c" $flags -lm -pthread; then
            echo "$flags"
            return
        fi
    done
    return 1
}

available() {
    case $name in
    stb) has_stb "$@" ;;
    check) has_check "$@" ;;
    esac
}

# Package lists of our own, for a system whose lists are missing or stale. Its hooks are not meant for these.
use_own_lists() {
    mkdir -p ../lists/partial cache
    cat >apt.conf <<END
Dir::State::Lists "$PWD/../lists";
Dir::Cache "$PWD/cache";
Acquire::Languages "none";
#clear APT::Update;
END
    # One broken source need not stop us: the download says whether the lists are enough.
    apt-get -c apt.conf update || true
}

download() (
    cd "$scratch" || exit
    apt-get download "$@" || { use_own_lists && apt-get -c apt.conf download "$@"; }
)

unpack() {
    echo "fetching $* into $folder" >&2
    download "$@" >>"$log" 2>&1 || return
    for package in "$scratch"/*.deb; do
        dpkg-deb --extract "$package" "$folder" || return
    done
}

on_path() {
    command -v "$1" >/dev/null
}

install_line() {
    if [ -n "${MINGW_PACKAGE_PREFIX:-}" ]; then
        echo "pacman -S $MINGW_PACKAGE_PREFIX-$name"
    elif [ "$(uname)" = Darwin ] && [ "$name" = check ]; then
        echo 'brew install check'
    elif [ "$(uname)" = Darwin ]; then
        # Homebrew has no package of stb.
        echo "curl -fL --create-dirs -o $folder/usr/include/stb_image_write.h" \
            https://raw.githubusercontent.com/nothings/stb/master/stb_image_write.h
    elif on_path apt-get; then
        echo 'sudo apt-get install libstb-dev check'
    elif on_path dnf; then
        echo 'sudo dnf install stb_image_write-devel check-devel'
    elif on_path pacman; then
        echo 'sudo pacman -S stb check'
    elif on_path zypper; then
        echo 'sudo zypper install stb-devel check-devel'
    elif on_path apk; then
        echo 'sudo apk add stb check-dev'
    else
        echo "install your system's packages of stb (stb_image_write.h) and Check (check.h)"
    fi
}

case $name in
stb) title=stb_image_write.h packages=libstb-dev ;;
check) title='the Check test library' packages='check libsubunit-dev' ;;
esac

: >"$log"
if ! builds '#include <stdio.h>' "$@" -E "$scratch/probe.c"; then
    cat "$log" >&2
    echo "error: $1 cannot compile C with these flags. On Debian and Ubuntu it needs libc6-dev." >&2
    exit 1
fi
available "$@" && exit
# shellcheck disable=SC2086 # Several packages.
on_path apt-get && on_path dpkg-deb && unpack $packages && available "$@" && exit
printf 'error: %s is missing (details in %s). To get it:\n    %s\n' "$title" "$log" "$(install_line)" >&2
exit 1
