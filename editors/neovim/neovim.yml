# What selene must know of Neovim's Lua.
base: lua51
globals:
  vim:
    any: true
  assert:
    args:
      - type: any
      - type: any
        required: false
  io.stdout.write:
    method: true
    args:
      - type: "..."
