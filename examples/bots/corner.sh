#!/bin/sh
# A bot for `engine match` that keeps its tiles in the bottom left corner. It reads one position to
# a line, and answers with the first legal move of left, down, right and up. The patterns match a
# position in text and in JSON.
while read -r state; do
    case $state in
    *over*) ;;
    *legal*L*) echo left ;;
    *legal*D*) echo down ;;
    *legal*R*) echo right ;;
    *) echo up ;;
    esac
done
