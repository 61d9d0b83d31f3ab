# A lock for changing a file that other windows change too, built from portable tools alone. A
# window is one running copy of the game.
#
# A window that wants to change FILE first makes its own lock file, FILE.lock.HOST.PID, and then
# looks for others. If there is none, it has the lock. If there is, it removes its own and tries
# again after a random pause. Of two windows that try at once, at least one sees the other.
#
# The holder writes the new text into its lock file and renames that to FILE, which replaces the
# file and releases the lock in one step. This makes it safe to remove anyone's lock file at any
# time: if the holder is still alive, its rename fails, and it starts again from what is on the
# disk then. So a killed window's lock is removed at once, and a stuck one's after a wait.
#
# These functions also run from the EXIT trap, where a bare `return` gives the status that the game
# is exiting with. So each `return` names its status.

LOCK_PATIENCE=40 # tries, about two seconds in all, before a living window's lock is removed

# Makes the empty file `lock`, with the mode of `target`, and opens it on descriptor 6. Files
# and folders that are new are for their owner alone.
make_lock() {
    umask 077
    [[ -d ${target%/*} ]] || mkdir -p "${target%/*}" || return 1
    [[ ! -f $target ]] || cp -pf "$target" "$lock" || return 1
    exec 6>"$lock"
} 2>/dev/null

# clear_other_locks TRIES: removes the locks of dead windows, and after LOCK_PATIENCE tries those of
# living ones too. Fails if another window's lock is left.
clear_other_locks() {
    local other locks
    set +f
    locks=("$target".lock.*.[0-9]*)
    set -f
    for other in "${locks[@]}"; do
        [[ $other != "$lock" && -e $other ]] || continue
        (($1 < LOCK_PATIENCE)) && kill -0 "${other##*.}" && return 1
        rm -f "$other" || return 1
    done
    return 0
} 2>/dev/null

# change_file FILE FUNCTION: takes the lock and calls FUNCTION, which reads the file and sets
# `text`. That text then becomes the file's content. FUNCTION may be called more than once. The file
# keeps its mode, and a link to it stays a link. A failure sets `error`, and leaves the file as it
# was.
change_file() {
    local target lock text tries
    error="cannot write $1"
    follow_links "$1" || return 1
    lock=$target.lock.$HOSTNAME.$$
    for ((tries = 0; tries < 2 * LOCK_PATIENCE; tries++)); do
        make_lock || break
        if clear_other_locks $tries; then
            "$2" || break
            error="cannot write $1"
            printf %s "$text" 2>/dev/null >&6 || break
            exec 6>&-
            # Without the sync, a power cut could leave the new name on an empty file.
            { sync "$lock" && mv -f "$lock" "$target"; } 2>/dev/null && return 0
            [[ -e $lock ]] && break
        fi
        rm -f "$lock"
        sleep "0.0$((RANDOM % 9 + 1))"
    done
    exec 6>&-
    rm -f "$lock" 2>/dev/null
    return 1
}
