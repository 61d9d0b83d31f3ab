# The command line: the help text, and reading and checking the options.

usage() {
    cat <<'END'
Usage: 2048-play [OPTION...]

Plays 2048 with the arrow keys, WASD or hjkl. Quitting saves the game; the next start resumes it.

  --size N|RxC    the board's size (4x4)
  --four N        percent of new tiles that are 4s (10)
  --goal N        the tile that wins (2048)
  --seed N        the same seed gives everyone the same game
  --daily         today's challenge, whose seed is the date
  --watch GAME    replay a line of 'export' or a row of match results, or a file's first one
  --line N        watch the game on line N of that file
  --theme NAME    light or dark; set NO_COLOR for neither
  --scores FILE   keep the leaderboard in FILE
  --help          print this
  --version       print the version
END
}

# The game is released with the engine, and has its version.
print_version() {
    start_engine
    ask version
    take "$reply" version
    echo "2048-play $version"
}

# Reads the options into variables. `wanted` gets the rules that were asked for, as options of the
# engine's `new`. `challenge` gets the seed, if one was chosen. `daily`, `watched`, `watched_line`,
# `new_theme` and `scores` get the values of their options.
read_options() {
    local option value
    wanted='' challenge='' daily='' watched='' watched_line='' new_theme='' scores=''
    while (($# > 0)); do
        option=${1%%=*} value=${1#*=}
        case $1 in
        -h | --help) usage && exit 0 ;;
        --version) print_version && exit 0 ;;
        --daily) daily=1 && shift && continue ;;
        esac
        matches "$option" '^--(size|four|goal|seed|watch|line|theme|scores)$' ||
            fail "unknown option '$1'; try --help"
        [[ $1 == *=* ]] || { shift && value=${1:-}; }
        [[ $value ]] || fail "$option needs a value"
        shift
        case $option in
        --watch) watched=$value ;;
        --line) watched_line=$value ;;
        --scores) scores=$value ;;
        --theme) new_theme=$value ;;
        *)
            matches "$value" '^[0-9A-Za-z]+$' || fail "$option takes a number, not '$value'"
            [[ $option == --seed ]] && challenge=$value || wanted+=" ${option#--}=$value"
            ;;
        esac
    done
    matches "x$new_theme" '^x(light|dark)?$' || fail "--theme is light or dark, not '$new_theme'"
    [[ $daily && $challenge ]] && fail '--daily and --seed each choose the seed; give one of them'
    [[ $watched && $wanted$daily$challenge ]] && fail 'a watched game brings its own seed and rules'
    [[ $watched_line && ! $watched ]] && fail '--line goes with --watch FILE'
    matches "x$watched_line" '^x([1-9][0-9]*)?$' || fail "--line counts from 1, not '$watched_line'"
    [[ $daily ]] && read_date
}

# Sets `daily` to today's date, and `challenge` to its digits. To format a given time, BSD's date
# takes -r and GNU's takes -d.
read_date() {
    local epoch=${SOURCE_DATE_EPOCH:-}
    if [[ ! $epoch ]]; then
        daily=$(date +%Y-%m-%d)
    elif ! matches "$epoch" '^[0-9]+$' ||
        ! daily=$({ date -r "$epoch" +%Y-%m-%d || date -d "@$epoch" +%Y-%m-%d; } 2>/dev/null); then
        fail "SOURCE_DATE_EPOCH must be a number of seconds since 1970, not '$epoch'"
    fi
    challenge=${daily//-/}
}
