# shellcheck shell=bash
# Install as share/bash-completion/completions/xrast.
_xrast() {
    mapfile -t COMPREPLY < <(command xrast complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | cut -f1)
}
complete -o default -F _xrast xrast
