# Copy to .github/workflows/jackdaw.yaml, and set the values under `env`. README.md explains them.
name: jackdaw

# Not pull_request_target: a test can name any file on the runner, so a fork gets no secret and no
# token that can write.
on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: jackdaw-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  JACKDAW_URL: https://example.com/jackdaw-linux-amd64.tar.gz
  JACKDAW_SHA256: the archive's line in SHA256SUMS starts with this
  FOLDERS: apis apps
  FAIL_ON: delete,replace,refuse,break,invalid,fail

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      # This is the result of merging the pull request, and its first parent is the base branch.
      - uses: actions/checkout@v5
        with:
          path: head
          fetch-depth: 2
          persist-credentials: false

      - name: Install Jackdaw
        run: |
          curl --fail --silent --show-error --location --output jackdaw.tar.gz "$JACKDAW_URL"
          echo "$JACKDAW_SHA256  jackdaw.tar.gz" | sha256sum --check --strict
          mkdir jackdaw
          tar -xzf jackdaw.tar.gz -C jackdaw --strip-components 1
          echo "$PWD/jackdaw/bin" >>"$GITHUB_PATH"

      - name: Lint, test and diff
        run: |
          git -C head worktree add --quiet --detach ../base HEAD^1
          read -ra folders <<<"$FOLDERS"
          newer=("${folders[@]/#/head/}")
          # Git has no empty folders, and the pull request may add a folder's first file or delete its last.
          mkdir -p head/crds base/crds "${newer[@]}" "${folders[@]/#/base/}"

          # The output quotes the pull request's files, which must not pass for commands to the runner.
          # It all goes to one stream, so that it stays between the two markers.
          pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
          echo "::stop-commands::$pause" >&2
          lint=passed tests=passed diff=passed
          jackdaw lint "${newer[@]}" --crds head/crds --strict >&2 || lint=failed
          jackdaw test "${newer[@]}" --crds head/crds >&2 || tests=failed
          jackdaw diff "${newer[@]}" "${folders[@]/#/--from=base/}" --crds head/crds --crds base/crds \
            --fail-on "$FAIL_ON" --output markdown >diff.md || diff=failed
          echo "::$pause::" >&2

          run="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
          printf 'Lint %s, tests %s, and diff %s in [this run](%s).\n\n' "$lint" "$tests" "$diff" "$run" >verdict.md
          [[ -s diff.md ]] || echo "The files could not be compared. The run's log says why." >diff.md
          cat verdict.md diff.md >>"$GITHUB_STEP_SUMMARY"
          # A comment is limited to 65,536 characters. Cutting it could end a code block early.
          if (($(wc -c <diff.md) > 64000)); then
            { cat verdict.md; head -n 1 diff.md; printf '\nThe rest is in the summary of the run.\n'; } >comment.md
          else
            cat verdict.md diff.md >comment.md
          fi
          [[ "$lint $tests $diff" != *failed* ]]

      # A fork's token cannot comment, so its author reads the summary of the run.
      - name: Comment
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          export MARK='<!-- jackdaw-diff -->'
          [[ -f comment.md ]] || echo "The checks could not run on the latest commit." >comment.md
          { echo "$MARK"; cat comment.md; } >body.md
          issues="repos/$GITHUB_REPOSITORY/issues"
          # Anyone can copy the mark into a comment, so the author must match too.
          ours=$(gh api --paginate "$issues/$NUMBER/comments" |
            jq -s 'add | map(select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK)))) | .[0].id // empty')
          if [[ -n $ours ]]; then
            gh api --silent --method PATCH "$issues/comments/$ours" --field body=@body.md
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --field body=@body.md
          fi
