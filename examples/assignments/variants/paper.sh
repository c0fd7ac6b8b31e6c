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

# A task, with its program on the left. The program's first line has the student's name, of which
# only ASCII is kept: pdflatex knows few other letters.
start_task() {
    say "$1" '\par\bigskip\begin{minipage}[t]{.56\linewidth}\footnotesize\begin{verbatim}'
    LC_ALL=C.UTF-8 iconv -f UTF-8 -t ASCII//TRANSLIT "$2" | tr -d '\134' | nl -ba -w2 -s'  '
    say '\end{verbatim}\end{minipage}\hfill\begin{minipage}[t]{.42\linewidth}\vspace{0pt}'
}

ite_on_function() {
    program=$1
    shift
    ite "$@" "$program" --function "$(sed -n 's/^func \([a-z]*\).*/\1/p' "$program")"
}

pages() {
    start_task '\textbf{1.} Draw the control-flow graph, and list the lines of each block.' "$2/draw.ite"
    [ "$1" = quiz ] || ite_on_function "$2/draw.ite" cfg --statements --format tikz
    say '\end{minipage}\newpage'

    start_task '\textbf{2.} Which variables are live where each block starts and ends?' "$2/live.ite"
    ite_on_function "$2/live.ite" cfg --style print --format tikz
    say '\end{minipage}\par\bigskip'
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
