name: upgate
description: Validates the oneDNN pins that a pull request moves, with no server. See docs/pull-requests.md.
inputs:
  repository:
    description: The checkout, made with fetch-depth 0.
    default: .
  base:
    description: The base branch's ref. If it is empty, as after a push, the head's pins are only built.
    default: ${{ github.event.merge_group.base_sha || (github.base_ref && format('origin/{0}', github.base_ref)) || '' }}
  head:
    description: The pull request's last commit.
    default: ${{ github.event.pull_request.head.sha || github.sha }}
  arguments:
    description: More arguments for upgate compare, one on each line.
    default: ""
outputs:
  verdict:
    description: pass, fail or undecided; empty if upgate could not start.
    value: ${{ steps.compare.outputs.verdict }}
  reports:
    description: A folder with comment.md, report.json and report.html.
    value: ${{ steps.compare.outputs.reports }}
runs:
  using: composite
  steps:
    - id: compare
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/compare"'
      # As variables, so that no branch's name is read by a shell.
      env:
        REPOSITORY: ${{ inputs.repository }}
        BASE: ${{ inputs.base }}
        HEAD: ${{ inputs.head }}
        ARGUMENTS: ${{ inputs.arguments }}
