# Completion for upgate, which knows its own flags.
function __upgate_choices
    set -l words (commandline --tokenize --cut-at-cursor --current-process)
    set -l start (commandline --cut-at-cursor --current-token)
    $words[1] complete --words=(string join \n -- '' $words[2..-1] | string collect --no-trim-newlines)"$start" 2>/dev/null
end
complete --command upgate --arguments '(__upgate_choices)'
