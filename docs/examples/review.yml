# Copy to .github/workflows/. Replace OWNER with the owner of Selvedge's repository, and main with a commit to pin.
name: Selvedge review

# Not pull_request_target: a fork's run gets a read-only token and no secrets, and its review goes to the job's summary.
on:
  pull_request:
  merge_group:

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: selvedge-review-${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - uses: OWNER/selvedge/.github/actions/review@main
        with:
          fail-on: lost,defied
