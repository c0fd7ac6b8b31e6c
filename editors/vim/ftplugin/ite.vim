" `:make` checks the file and fills the quickfix list.
setlocal makeprg=ite\ check\ %:S
setlocal errorformat=%f:%l:%c:\ %trror:\ %m,%f:%l:%c:\ %tarning:\ %m,%f:%l:%c:\ %tote:\ %m
setlocal commentstring=//\ %s
let b:undo_ftplugin = 'setlocal makeprg< errorformat< commentstring<'
