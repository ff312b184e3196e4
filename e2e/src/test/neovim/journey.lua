-- Edits the examples in the working folder, and prints what it saw as JSON, for NeovimTest to judge.
local editor = dofile(vim.fs.dirname(debug.getinfo(1, 'S').source:sub(2)) .. '/editor.lua')
local seen = {}

--- Types a z after the text, and fixes the mistake.
local function misspell(text)
  editor.go_to(text)
  editor.press('az<Esc>')
  return { editor.diagnostic(vim.fn.expand('<cword>')), editor.fix() }
end

--- Types keys after the text, asks for completions, and undoes the typing.
local function complete(text, keys)
  editor.go_to(text)
  editor.press(keys .. '<Esc>')
  local labels = editor.completions()
  editor.press('u')
  return labels
end

local function at(text, action)
  editor.go_to(text)
  return action()
end

local function journey()
  editor.open('nginx-app/definition.yaml')
  seen.definition = {
    fix = misspell('${schema.spec.image'),
    -- The quote, the expression and the map are all left open, so the file is not YAML.
    expression = complete('- {name: http, port: ', 'C "${deployment.spec.'),
    template = complete('ingressClassName: nginx', 'odefault'),
    hover = at('${deployment.spec.selector', editor.hover),
    jump = at('${schema.spec.ingress.enabled', editor.definition),
    references = at('id: service', editor.references),
  }

  editor.open('nginx-app/instance.yaml')
  seen.instance = {
    fix = misspell('replicas'),
    keys = complete('replicas: 2', 'oi'),
    jump = at('replicas', editor.definition),
  }

  editor.open('nginx-app/nginx-app.test.yaml')
  seen.test = {
    fix = misspell('absent: [service'),
    keys = complete('absent: [service]', 'oex'),
    jump = at('excluded: [ingress', editor.definition),
  }

  editor.open('restart-on-change/graph.yaml')
  seen.graph = {
    fix = misspell('json.marshal(settings'),
    jump = at('json.marshal(settings', editor.definition),
  }

  editor.open('policy.yaml')
  seen.policy = {
    fix = misspell('object.spec.replicas'),
    expression = complete('expression: object.spec.', 'lD'),
  }

  editor.open('nginx-app/definition.yaml')
  editor.go_to('${service')
  editor.rename('frontend')
  vim.cmd('silent wall')
end

local succeeded, failure = xpcall(journey, debug.traceback)
io.stdout:write(vim.json.encode(seen))
if not succeeded then
  io.stderr:write(failure, '\n', vim.inspect(vim.diagnostic.get(0)))
end
vim.cmd(succeeded and 'quitall!' or 'cquit')
