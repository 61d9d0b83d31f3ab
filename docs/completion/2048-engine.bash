# Bash completion for 2048-engine and 2048-play. The words come from the program's own help.

# Prints the options in a help text, one a line.
_2048_options() {
    "$@" --help 2>/dev/null | sed -n 's/^  *\(-[a-z], \)\{0,1\}\(--[a-z-]*\).*/\2/p'
}

_2048_complete() {
    local program=${1/#\~\//$HOME/} word=$2 previous=$3 tools tool='' words=''
    tools=$("$program" --help 2>/dev/null | sed -n '/^Tools:/,/^$/s/^  \([a-z]*\) .*/\1/p')
    if ((COMP_CWORD > 1)) && [[ $'\n'$tools$'\n' == *$'\n'"${COMP_WORDS[1]}"$'\n'* ]]; then
        tool=${COMP_WORDS[1]}
    fi

    # Bash splits words at a colon, and just after one, the colon itself is the current word.
    [[ ${COMP_WORDS[COMP_CWORD]} != : ]] || word='' previous=:

    if [[ $word == -* ]]; then
        words=$(_2048_options "$program" ${tool:+"$tool"})
    elif [[ $tools && ($previous == -c || $previous == --command) ]]; then
        words=$("$program" -c help | sed '$d; s/ .*//')
    elif [[ $tool == match && $previous == : ]]; then
        words='random greedy hint'
    elif [[ $tool == match && $word == b* && $previous != --out ]]; then
        words='builtin:random builtin:greedy builtin:hint'
    elif [[ $previous == --theme ]]; then
        words='light dark'
    elif ((COMP_CWORD == 1)); then
        words=$tools
    fi

    # With no match, Bash goes on to the names of files.
    COMPREPLY=()
    while read -r word; do COMPREPLY+=("$word"); done < <(compgen -W "$words" -- "$word")
}

complete -o default -F _2048_complete 2048-engine 2048-play
