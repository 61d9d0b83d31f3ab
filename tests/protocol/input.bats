# Tests that the engine reads its input as editors, shells and accidents produce it.
load ../helpers

setup() {
    isolate
    printf 'new 42 # café\nmove left, down\n\nboard\nstatus\n' >clean
    "$ENGINE" <clean >expected
    same "$(wc -l <expected)" 8
}

answers_the_same() { "$ENGINE" | cmp - expected; }

@test "CRLF, CR, byte-order marks, tabs and no-break spaces change no reply" {
    sed $'s/$/\r/' clean | answers_the_same
    tr '\n' '\r' <clean | answers_the_same
    sed $'s/^/\xef\xbb\xbf/' clean | answers_the_same
    sed $'s/ /\t/g; s/$/ \t/; s/^/  /' clean | answers_the_same
    sed $'s/ /\xc2\xa0/g; s/$/\xe2\x80\xaf/' clean | answers_the_same
}

@test "input in UTF-16 with a byte-order mark is read in both byte orders" {
    need iconv
    { printf '\xff\xfe' && sed $'s/$/\r/' clean | iconv -f UTF-8 -t UTF-16LE; } | answers_the_same
    { printf '\xfe\xff' && iconv -f UTF-8 -t UTF-16BE clean; } | answers_the_same
}

@test "a comment in the engine's input may hold any bytes" {
    { printf '# caf\xe9 \0\n' && cat clean; } | answers_the_same
}

@test "a line with a NUL or broken UTF-8 gets one err with the bytes escaped, and changes nothing" {
    run -1 "$ENGINE" < <(printf 'new 42\nmove L\0R\nnew 1\xff\nst\0tus\n\033[2J\nexport\n')
    same "${#lines[@]}" 6
    contains "${lines[1]}" 'err bad-argument line 2: ' '\x00R'
    contains "${lines[2]}" 'err bad-argument line 3: ' '1\xff'
    contains "${lines[3]}" 'err unknown-command line 4: ' 'UTF-16'
    contains "${lines[4]}" "'\\x1b[2J'"
    same "${lines[5]}" 'ok seed=42 size=4x4 four=10 goal=2048 play=-'
}

@test "a binary file as input gets short, harmless errors, and the engine goes on" {
    { head -c 100000 "$ENGINE" && echo && cat clean; } | "$ENGINE" >replies || true
    tail -n 8 replies | cmp - expected
    run -1 env LC_ALL=C grep -aE '[[:cntrl:]]|.{300}' replies
}

@test "a move list of a million letters gets one reply" {
    run -0 "$ENGINE" < <(printf 'new 1\nmove ' && repeat 250000 LDRU)
    same "${#lines[@]}" 2
    contains "${lines[1]}" 'state=over'
}

@test "the locale changes no reply" {
    need localedef
    localedef -i tr_TR -f ISO-8859-9 ./tr_TR || skip_without 'the sources of locales'
    same "$(LOCPATH=. LC_ALL=tr_TR locale decimal_point)" ,
    printf '%s\n' 'NEW 1 SIZE=3' 'MOVE RIGHT' HINT 'SUBMIT İı' TOP $'\xe9' QUIT >input
    same "$(LOCPATH=. LC_ALL=tr_TR SOURCE_DATE_EPOCH=0 "$ENGINE" --scores a input)" \
        "$(LC_ALL=C SOURCE_DATE_EPOCH=0 "$ENGINE" --scores b input)"
}
