" Highlighting for Ite.
if exists('b:current_syntax')
  finish
endif

syntax keyword iteControl break case continue default do else for goto if in ite return seq
syntax keyword iteControl switch while yield
syntax keyword iteDeclaration class func new var
syntax keyword iteConstant done false nil true
syntax keyword iteInstance super this
syntax keyword iteBuiltin print write read_line args len map has remove keys iter list push pop
syntax keyword iteBuiltin slice range split str type fixed int float abs min max sqrt ord chr
syntax keyword iteBuiltin assert gc weak free persistent pool keep

" These are keywords only in front of a declaration.
syntax match iteDeclaration /\<interface\>\ze\s\+\%(in\>\)\@!\h/
syntax match iteDeclaration /\<static\>\ze\s\+\%(var\|func\)\>/

" Of two matches that start at the same place, the later wins.
syntax match iteMistake /++\|--\|=/
syntax match iteOperator /[-:+*\/%=!<>]=/
syntax match iteNumber /\<\(0x\x\+\|\d\+\(\.\d\+\)\?\([eE][+-]\?\d\+\)\?\)\>/
syntax match iteBadEscape /\\./ contained
syntax match iteEscape /\\\([ntr\\"]\|u{\x\+}\)/ contained
syntax region iteString start=/"/ end=/"\|$/ contains=iteEscape,iteBadEscape
syntax match iteComment /\/\/.*\|\%^#!.*/ contains=@Spell
syntax region iteComment start=/\/\*/ end=/\*\// contains=@Spell

highlight default link iteControl Statement
highlight default link iteDeclaration Keyword
highlight default link iteConstant Constant
highlight default link iteInstance Identifier
highlight default link iteBuiltin Function
highlight default link iteMistake Error
highlight default link iteOperator Operator
highlight default link iteNumber Number
highlight default link iteBadEscape Error
highlight default link iteEscape SpecialChar
highlight default link iteString String
highlight default link iteComment Comment

let b:current_syntax = 'ite'
