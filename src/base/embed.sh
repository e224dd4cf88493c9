#!/bin/sh
# embed.sh FOLDER TABLE: prints C that holds every file under FOLDER, as a table of xr_memory_file. Each is
# followed by a 0 byte. Hidden files and editors' backups are left out.
set -euf
cd "$1"
files=$(find . -type f ! -name '.*' ! -name '*~' | sed 's|^\./||' | LC_ALL=C sort)
IFS='
'
echo '#include "base/source.h"'
number=0
for file in $files; do
    number=$((number + 1))
    bytes=$(od -An -v -tu1 "./$file")
    echo "static const unsigned char file_${number}[] = {"
    echo "$bytes" | LC_ALL=C sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
done
echo "extern const xr_memory_file $2[];"
echo "const xr_memory_file $2[] = {"
number=0
for file in $files; do
    number=$((number + 1))
    echo "{\"$file\", (const char *)file_$number, sizeof file_$number - 1},"
done
echo '{0, 0, 0}};'
