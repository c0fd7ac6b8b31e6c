#!/bin/sh
# Writes exam.pdf and answers.pdf into the current folder. It needs `ite` and `pdflatex`.
set -eu
here=$(dirname "$0")

ite_on_function() {
    ite "$@" "$here/digits.ite" --function even_digits
}

ite ast "$here/digits.ite" --line 8 --style print -o tree.tex

ite_on_function cfg --statements -o graph.tex
ite_on_function analyze live -o live.tex
ite_on_function analyze dominators -o dominators.tex
pdflatex -interaction=batchmode -halt-on-error -jobname=answers "$here/exam.tex"

ite_on_function cfg --statements --blank code --blank labels -o graph.tex
ite_on_function analyze live --blank facts -o live.tex
ite_on_function analyze dominators --blank facts -o dominators.tex
pdflatex -interaction=batchmode -halt-on-error -jobname=exam "$here/exam.tex"
