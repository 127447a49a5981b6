name: Selvedge review
description: Shows a pull request's decisions in one comment, and checks that it loses no record and defies no verdict.
inputs:
  fail-on:
    description: Which findings fail the job. Any of lost, defied and unlogged, or all or none.
    default: lost
  comment:
    description: Whether to keep a comment on the pull request. The job's summary is written either way.
    default: "true"
  directory:
    description: The folder that holds .selvedge.
    default: .
  base:
    description: The revision to compare with. Default, the base of the pull request or merge group.
    default: ""
  token:
    description: Fetches missing history and writes the comment.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    # In the action's own checkout, so that nothing of the pull request is installed or run.
    - name: Build Selvedge
      shell: bash
      working-directory: ${{ github.action_path }}/../../..
      run: test -d dist || npm run prepare
    - name: Review
      shell: bash
      env:
        SELVEDGE_DIR: ${{ inputs.directory }}
        REVIEW_FAIL_ON: ${{ inputs.fail-on }}
        REVIEW_COMMENT: ${{ inputs.comment }}
        REVIEW_BASE: ${{ inputs.base }}
        REVIEW_TOKEN: ${{ inputs.token }}
      run: node "$GITHUB_ACTION_PATH/review.mjs"
