# Bash completion. It asks the program, so it knows the user's own pipelines and plugins too.
# shellcheck shell=bash

# The names in one section of `magloom list`.
_magloom_listed() { "$1" list 2>/dev/null | awk -v title="$2:" '/^[A-Z]/ {on = $0 == title; next} on && NF {print $1}'; }

_magloom() {
  local program=$1 word=$2 command=${COMP_WORDS[1]} choices=
  if ((COMP_CWORD == 1)); then
    choices="run list describe check new-plugin generate --help --version"
  elif [[ $word == -* ]]; then
    local -a subject=("$command")
    [[ $command == run ]] && ((COMP_CWORD > 2)) && subject+=("${COMP_WORDS[2]}")
    choices=$("$program" "${subject[@]}" --help 2>/dev/null | grep -oE '^  (-.,)?--[a-z0-9_-]+' | grep -oE -- '--.*')
  elif ((COMP_CWORD == 2)); then
    case $command in
      run | check) choices=$(_magloom_listed "$program" Pipelines) ;;
      describe) choices="$(_magloom_listed "$program" Pipelines) $(_magloom_listed "$program" Stages)" ;;
      generate) choices="reference schema" ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _magloom magloom
