# What the tests of replay files share.
load ../helpers

# The first replies of seed 42, as the contract's vectors in replays/ have them.
export NEW_42='ok board=0,0,2,0/0,0,0,0/0,0,0,2/0,0,0,0 score=0 moves=0 state=playing legal=LRUD seed=42'
export MOVE_L='ok board=2,0,0,0/4,0,0,0/2,0,0,0/0,0,0,0 score=0 moves=1 state=playing legal=RD moved=1 gain=0 spawn=1,0:4'

# write FILE LINE...
write() { printf '%s\n' "${@:2}" >"$1"; }

# holds FILE LINE...: the file is exactly those lines.
holds() { diff <(printf '%s\n' "${@:2}") "$1"; }

# passes PATH...: exactly.
passes() { same "$("$ENGINE" verify --exact "$@" 2>&1)" "$# passed, 0 failed"; }

# utf16 le|be: standard input, which is ASCII, as UTF-16 with a byte-order mark.
utf16() {
    local byte unit='\\x%s\\x00' text='\xff\xfe'
    [ "$1" = le ] || unit='\\x00\\x%s' text='\xfe\xff'
    # shellcheck disable=SC2059 # the format is the byte order
    for byte in $(od -An -v -tx1); do printf -v text "%s$unit" "$text" "$byte"; done
    printf '%b' "$text"
}

# failing INJECT ARGUMENT...: the engine, with the failure that tests/system/inject.c describes.
failing() { INJECT=$1 "$PROGRAMS/failing-engine" "${@:2}"; }
