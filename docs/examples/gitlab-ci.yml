# Add to .gitlab-ci.yml. Replace OWNER with the owner of Selvedge's repository, and main with a commit to pin.
# It needs no token, so it is safe for forks. The review is linked from the merge request.
selvedge-review:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    - (cd /tmp && npm install --global 'git+https://github.com/OWNER/selvedge.git#main')
  script:
    # A pipeline for merged results names the target's commit. Any other fetches it, unless a fork's copy lags behind.
    - |
      base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
      if [ -z "$CI_MERGE_REQUEST_TARGET_BRANCH_SHA" ] && git fetch origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" &&
        git merge-base --is-ancestor "$base" FETCH_HEAD; then base=$(git rev-parse FETCH_HEAD); fi
    - selvedge pr-comment --base "$base" > selvedge-review.md
    - selvedge audit --base "$base" --fail-on lost,defied
  artifacts:
    when: always
    expose_as: Selvedge review
    paths: [selvedge-review.md]
