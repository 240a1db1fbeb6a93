# shellcheck shell=bash
# Completion for upgate, which knows its own flags.
_upgate() {
  # shellcheck disable=SC2034  # _init_completion sets all four
  local cur prev words cword line
  _init_completion -n : || return
  printf -v line '%s\n' "${words[@]:1:cword-1}"
  mapfile -t COMPREPLY < <("${words[0]/#\~/$HOME}" complete "--words=$line$cur" 2>/dev/null)
  __ltrim_colon_completions "$cur"
  [[ $prev != --workload ]] || _filedir
}
complete -o default -F _upgate upgate
