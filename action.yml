name: Ringfence gate
description: Checks your implementation of hazards or zones against Ringfence's rules. Requires a runner with apt.

inputs:
  lua-zones:
    description: Path of a Lua geometry module to test
  lua-service:
    description: Path of a Lua client zone service to test
  luau-hazards:
    description: Path of a Luau hazards module to test
  subject:
    description: Command that starts a program to test through the subject protocol
  prelude:
    description: Path of a file that defines the globals that the Lua or Luau subject needs
  baseline:
    description: Path of a baseline file that lists the known failures
  junit:
    description: Path of the JUnit report to write

runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/ringfence-ccache
        key: ringfence-ccache-${{ runner.os }}-${{ runner.arch }}-${{ github.run_id }}
        restore-keys: ringfence-ccache-${{ runner.os }}-${{ runner.arch }}-
    # Inputs are passed as environment variables, so that the shell does not evaluate them.
    - run: '"$GITHUB_ACTION_PATH/ci/action"'
      shell: bash
      env:
        INPUT_LUA_ZONES: ${{ inputs.lua-zones }}
        INPUT_LUA_SERVICE: ${{ inputs.lua-service }}
        INPUT_LUAU_HAZARDS: ${{ inputs.luau-hazards }}
        INPUT_SUBJECT: ${{ inputs.subject }}
        INPUT_PRELUDE: ${{ inputs.prelude }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_JUNIT: ${{ inputs.junit }}
