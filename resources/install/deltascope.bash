# Completes from the programs' own --help, so it knows whatever they do.
_deltascope() {
    local word=$2 previous=$3 command=${COMP_WORDS[1]} words help
    local commands
    commands=$("$1" --help 2>/dev/null | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')
    if ((COMP_CWORD > 1)) && [[ -n $command ]] && grep -qxF -- "$command" <<<"$commands"; then
        help=$("$1" "$command" --help)
    else
        help=$("${1%-gui}-gui" --help 2>/dev/null)
    fi

    if [[ $word == -* ]]; then
        words=$(grep -E '^  -' <<<"$help" | cut -c1-32 | grep -oE -- '--[a-z][a-z-]+')
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        words=$(grep -oE -- "$previous <?[a-z]+(\|[a-z]+)+" <<<"$help" | sed -E 's/^[^ ]+ <?//; s/\|/ /g')
    elif ((COMP_CWORD == 1)) && [[ -n $word ]]; then
        words=$commands
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _deltascope deltascope deltascope-gui
