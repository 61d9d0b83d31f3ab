#compdef 2048-engine 2048-play
# The words come from the program's own help.

local program=${~words[1]} tool
local -a tools choices

tools=(${(f)"$($program --help 2>/dev/null |
    sed -n '/^Tools:/,/^$/s/^  \([a-z]*\) .*  \(.*\)/\1:\2/p')"})
((CURRENT > 2)) && tool=${${(M)tools:#$words[2]:*}%%:*}

if [[ $PREFIX == -* ]]; then
    choices=(${(f)"$($program $tool --help 2>/dev/null |
        sed -n 's/^  *\(-[a-z], \)\{0,1\}\(--[a-z-]*\)\( [^ ][^ ]*\)\{0,1\} */\2:/p')"})
    _describe -o option choices
elif [[ $tools && $words[CURRENT-1] == (-c|--command) ]]; then
    choices=(${(f)"$($program -c help | sed '$d; s/ .*  /:/')"})
    _describe command choices
elif [[ $words[CURRENT-1] == --theme ]]; then
    compadd light dark
else
    ((CURRENT == 2)) && _describe tool tools
    [[ $tool == match && $words[CURRENT-1] != --out ]] && compadd builtin:{random,greedy,hint}
    _files
fi
