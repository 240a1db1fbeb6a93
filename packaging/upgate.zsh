#compdef upgate
# Completion for upgate, which knows its own flags.
local -a typed choices
typed=("${(@)words[2,CURRENT-1]}" "$PREFIX")
choices=(${(f)"$(${~words[1]} complete "--words="$'\n'"${(F)typed}" 2>/dev/null)"})
[[ $words[CURRENT-1] == --workload ]] && _files
compadd -a choices || _files
