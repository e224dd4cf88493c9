# Install as share/fish/vendor_completions.d/xrast.fish.
function __xrast_offers
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    command xrast complete $words[2..] "$typed" 2>/dev/null | string match -e ''
end
complete -c xrast -f -n '__xrast_offers >/dev/null' -a '(__xrast_offers)'
