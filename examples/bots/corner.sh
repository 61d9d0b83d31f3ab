#!/bin/sh
# Keeps its tiles in the bottom left corner: plays the first legal move of left, down, right, up.
# The patterns fit a state as text or as JSON.
while read -r state; do
    case $state in
    *over*) ;;
    *legal*L*) echo left ;;
    *legal*D*) echo down ;;
    *legal*R*) echo right ;;
    *) echo up ;;
    esac
done
