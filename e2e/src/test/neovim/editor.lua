-- What a user does in the current buffer. Each function waits until Neovim has the server's answer.
local editor = {}

local PATIENCE_MS = 90000

local function await(what, condition)
  assert(vim.wait(PATIENCE_MS, condition, 20), 'timed out waiting for ' .. what)
  return condition()
end

local function await_edit(command)
  local before = vim.b.changedtick
  command()
  await('an edit', function() return vim.b.changedtick ~= before end)
end

function editor.open(file)
  vim.cmd.edit(file)
  await('the server', function() return vim.lsp.get_clients({ bufnr = 0 })[1] end)
end

function editor.line()
  return vim.trim(vim.api.nvim_get_current_line())
end

function editor.text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n') .. '\n'
end

--- Moves to the last character of the first occurrence of the text.
function editor.go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V\\C' .. text, 'ceW') > 0, 'the buffer has no ' .. text)
end

function editor.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'tx', false)
end

--- Returns the code and the underlined text of the diagnostic that mentions a word.
function editor.diagnostic(word)
  local found = await('a diagnostic about ' .. word, function()
    return vim.iter(vim.diagnostic.get(0)):find(function(one) return one.message:find(word, 1, true) end)
  end)
  return found.code .. ': ' .. vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
end

--- Applies the only quick fix, and returns the line once no diagnostic is left.
function editor.fix()
  await_edit(function() vim.lsp.buf.code_action({ apply = true }) end)
  await('the diagnostics to go', function() return #vim.diagnostic.get(0) == 0 end)
  return editor.line()
end

--- Returns the labels that are offered just after the cursor.
function editor.completions()
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.position.character = params.position.character + 1
  -- Neovim sends the pending edits first only if it is given the buffer's real number.
  local answer = assert(client:request_sync('textDocument/completion', params, PATIENCE_MS, vim.fn.bufnr()))
  assert(answer.result, vim.inspect(answer.err))
  return vim.tbl_map(function(item) return item.label end, answer.result.items or answer.result)
end

function editor.hover()
  editor.press('K')
  local window = await('a hover', function() return vim.b.lsp_floating_preview end)
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
  vim.api.nvim_win_close(window, true)
  vim.b.lsp_floating_preview = nil
  return table.concat(lines, '\n')
end

--- Jumps, and returns the file and the line that it has reached.
function editor.definition()
  local before = vim.fn.expand('%') .. vim.fn.line('.')
  vim.lsp.buf.definition()
  await('a jump', function() return vim.fn.expand('%') .. vim.fn.line('.') ~= before end)
  return vim.fn.expand('%:t') .. ': ' .. editor.line()
end

function editor.references()
  local items
  vim.lsp.buf.references(nil, { on_list = function(list) items = list.items end })
  await('references', function() return items end)
  return vim.tbl_map(function(item) return vim.fs.basename(item.filename) .. ': ' .. vim.trim(item.text) end, items)
end

function editor.rename(name)
  await_edit(function() vim.lsp.buf.rename(name) end)
end

return editor
