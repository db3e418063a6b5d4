name: Nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
    inputs:
      seconds:
        description: Search time in seconds
        default: "7200"

permissions:
  contents: read

# Runs must not overlap, because each continues from the previous run's state.
concurrency: night

jobs:
  night:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 350
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: night-state
          key: night-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: night-
      # ci/nightly replaces this link, but may fail before that, while it installs Python.
      - run: rm -f night-state/latest
      # This step's timeout is shorter than the job's, so that the state is saved after a timeout.
      - run: ci/nightly --seconds "$BUDGET" --state night-state
        timeout-minutes: 330
        env:
          BUDGET: ${{ inputs.seconds || '7200' }}
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: night-state
          key: night-${{ github.run_id }}-${{ github.run_attempt }}
      - run: cat night-state/latest/summary.md >>"$GITHUB_STEP_SUMMARY"
        if: always()
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: night-${{ github.run_attempt }}
          path: night-state/latest/
