name: Proofrun
description: Runs a suite file, compares it with the base branch's last run, and keeps one comment up to date.
branding:
  icon: check-circle
  color: green

inputs:
  suite:
    description: The path of the suite file.
    required: true
  max-regression:
    description: How many percentage points the pass rate may fall from the baseline's.
    default: "0"
  fail-on:
    description: drop fails any fall beyond that, and significant only one that is unlikely to be chance.
    default: drop
  args:
    description: More options for proofrun eval, separated by spaces or lines. No shell reads them.
    default: ""
  name:
    description: Tells apart the baselines and comments of jobs that run the same file. The default is its path.
    default: ""
  require-baseline:
    description: Whether a change with no baseline to compare with is inconclusive.
    default: "true"
  token:
    description: Reads the baseline's artifact and writes the comment. The suite's agents are not given it.
    default: ${{ github.token }}

outputs:
  verdict:
    description: PASSED, FAILED, REGRESSED, INCONCLUSIVE or CANCELLED. It is empty if the suite could not be run.
    value: ${{ steps.evaluate.outputs.verdict }}
  reports:
    description: The folder with report.json, report.md and junit.xml.
    value: ${{ steps.evaluate.outputs.reports }}

# Inputs reach the scripts only as variables. `exec` lets a cancelled job's signal reach Proofrun, which cancels the run.
runs:
  using: composite
  steps:
    - name: Build Proofrun
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [ ! -f dist/server/cli/action/main.js ]; then
          npm ci --ignore-scripts --include=dev --no-audit --no-fund --loglevel=error
          npm run -s generate
          npm run -s build:server
        fi

    - name: Fetch the baseline
      shell: bash
      env:
        PROOFRUN_ACTION_SUITE: ${{ inputs.suite }}
        PROOFRUN_ACTION_NAME: ${{ inputs.name }}
        PROOFRUN_ACTION_TOKEN: ${{ inputs.token }}
      run: exec node "$GITHUB_ACTION_PATH/dist/server/cli/action/main.js" baseline

    - name: Run the suite
      id: evaluate
      shell: bash
      env:
        PROOFRUN_ACTION_SUITE: ${{ inputs.suite }}
        PROOFRUN_ACTION_NAME: ${{ inputs.name }}
        PROOFRUN_ACTION_MAX_REGRESSION: ${{ inputs.max-regression }}
        PROOFRUN_ACTION_FAIL_ON: ${{ inputs.fail-on }}
        PROOFRUN_ACTION_ARGS: ${{ inputs.args }}
        PROOFRUN_ACTION_REQUIRE_BASELINE: ${{ inputs.require-baseline }}
      run: exec node "$GITHUB_ACTION_PATH/dist/server/cli/action/main.js" evaluate

    - name: Keep the reports
      if: ${{ !cancelled() && steps.evaluate.outputs.artifact }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ steps.evaluate.outputs.artifact }}
        path: ${{ steps.evaluate.outputs.reports }}
        overwrite: true

    - name: Comment
      if: ${{ !cancelled() }}
      shell: bash
      env:
        PROOFRUN_ACTION_SUITE: ${{ inputs.suite }}
        PROOFRUN_ACTION_NAME: ${{ inputs.name }}
        PROOFRUN_ACTION_TOKEN: ${{ inputs.token }}
      run: exec node "$GITHUB_ACTION_PATH/dist/server/cli/action/main.js" comment
