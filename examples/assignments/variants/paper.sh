#!/bin/sh
# Takes the students' folders that `ite grade --sheets` wrote. Writes quiz.pdf and answers.pdf into the
# current folder, where each student starts a new sheet. It needs `ite` and `pdflatex`.
set -eu
[ $# -gt 0 ] || { echo "usage: $0 SHEETS/*" >&2 && exit 2; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

say() {
    printf '%s\n' "$@"
}

# A program's first line has the student's name, of which only ASCII is kept: pdflatex knows few
# other letters.
verbatim() {
    say '\par{\footnotesize\begin{verbatim}'
    LC_ALL=C.UTF-8 iconv -f UTF-8 -t ASCII//TRANSLIT | tr -d '\134'
    say '\end{verbatim}}'
}

ite_on_function() {
    program=$1
    shift
    ite "$@" "$program" --function "$(sed -n 's/^func \([a-z]*\).*/\1/p' "$program")"
}

# A picture shrinks to fit \textheight, so this one takes at most half a page.
graph() {
    say '\begin{center}\setlength{\textheight}{.52\textheight}'
    ite_on_function "$1" cfg "$2" --format tikz
    say '\end{center}'
}

pages() {
    say '\textbf{1.} Draw the control-flow graph, and list the lines of each block.'
    nl -ba -w2 -s'  ' "$2/draw.ite" | verbatim
    [ "$1" = quiz ] || graph "$2/draw.ite" --statements
    say '\newpage'

    say '\textbf{2.} Which variables are live where each block starts and ends?'
    head -n 1 "$2/live.ite" | verbatim
    graph "$2/live.ite" --style=print
    if [ "$1" = quiz ]; then
        ite_on_function "$2/live.ite" analyze live --format latex --blank facts
    else
        ite_on_function "$2/live.ite" analyze live --format latex
    fi
    say '\cleardoublepage'
}

for paper in quiz answers; do
    {
        say '\documentclass[a4paper,twoside]{article}\usepackage[margin=15mm]{geometry}' \
            '\usepackage{tikz}\pagestyle{empty}\setlength{\parindent}{0pt}\begin{document}'
        for student in "$@"; do
            pages $paper "$student"
        done
        say '\end{document}'
    } >"$work/$paper.tex"
    (cd "$work" && pdflatex -interaction=nonstopmode -halt-on-error $paper.tex >log) ||
        { tail "$work/log" >&2 && exit 1; }
    cp "$work/$paper.pdf" .
done
