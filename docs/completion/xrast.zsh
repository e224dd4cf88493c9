#compdef xrast
# Install as share/zsh/site-functions/_xrast.
local -a offers
offers=(${(f)"$(command xrast complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
offers=("${(@)offers/$'\t'/:}")
_describe xrast offers || _files
