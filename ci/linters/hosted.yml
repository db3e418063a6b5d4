# selene's standard library: Luau, and the Roblox globals that the host provides.
base: luau
globals:
  Vector3: {any: true}
  game: {any: true}
  script: {any: true}
  task: {any: true}
  warn: {any: true}
  workspace: {any: true}
