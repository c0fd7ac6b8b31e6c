autocmd BufNewFile,BufRead *.ite setfiletype ite
