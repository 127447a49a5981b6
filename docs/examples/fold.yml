# Hosted mode: moves .selvedge/incoming/ into the log through a pull request, since the default branch is often protected.
# Copy to .github/workflows/. Replace OWNER with the owner of Selvedge's repository, and main with a commit to pin.
name: Selvedge fold

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

# Two folds would conflict, so there is one branch and one run at a time.
concurrency:
  group: selvedge-fold

jobs:
  fold:
    if: github.ref_name == github.event.repository.default_branch || github.event_name == 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    defaults:
      run:
        shell: bash
    env:
      STORE: .selvedge
      BRANCH: selvedge/fold
    steps:
      # What the workflow's own token pushes starts no workflow. Where checks are required, set the secret FOLD_TOKEN.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          token: ${{ secrets.FOLD_TOKEN || github.token }}
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Install Selvedge
        working-directory: ${{ runner.temp }}
        run: npm install --global 'git+https://github.com/OWNER/selvedge.git#main'
      - name: Fold, and open or update the pull request
        env:
          TOKEN: ${{ secrets.FOLD_TOKEN || github.token }}
        run: |
          selvedge fold --dir "$STORE"
          git add --all -- "$STORE"
          if git diff --cached --quiet; then exit 0; fi
          selvedge verify --dir "$STORE" --base HEAD
          title='Fold incoming decisions into the log'
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --quiet --message "$title"
          git push --force origin "HEAD:refs/heads/$BRANCH"

          pulls() {
            curl --silent --show-error --fail-with-body --header "Authorization: Bearer $TOKEN" "$@" \
              "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/pulls"
          }
          open=$(pulls --get --data-urlencode "head=$GITHUB_REPOSITORY_OWNER:$BRANCH" | jq length)
          if [ "$open" = 0 ]; then
            jq --null-input --arg title "$title" --arg head "$BRANCH" --arg base "$GITHUB_REF_NAME" \
              '{title: $title, head: $head, base: $base, body: "Every line is moved unchanged."}' | pulls --data @-
          fi
