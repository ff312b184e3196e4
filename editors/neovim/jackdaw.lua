-- Starts Jackdaw's language server for YAML files, in Neovim 0.11 or later.
-- Copy this file to ~/.config/nvim/plugin/jackdaw.lua.
vim.lsp.config('jackdaw', {
  cmd = { 'jackdaw', 'lsp' },
  filetypes = { 'yaml' },
  root_markers = { '.git' },
})
vim.lsp.enable('jackdaw')
