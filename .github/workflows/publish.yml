# Publishes the dashboard to GitHub Pages. docs/hosting.md says how to turn it on.
name: publish

on:
  schedule:
    - cron: '23 * * * *'
  workflow_dispatch:
    inputs:
      accept-withdrawals:
        description: Accept that most refs or images of a source are gone
        type: boolean
        default: false

permissions: {}

# Each run builds on what the one before it stored.
concurrency: publish

defaults:
  run:
    shell: bash

env:
  # This branch holds the site, and with it the history behind every permalink.
  BRANCH: published

jobs:
  # This job installs packages and reads strangers' pull requests, so its token can write nothing.
  build:
    if: vars.ETCD_SKEW_PUBLISH == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: read
      pages: read
    outputs:
      previous: ${{ steps.restore.outputs.commit }}
      url: ${{ steps.pages.outputs.base_url }}
      snapshot: ${{ steps.publish.outputs.snapshot }}
      published-at: ${{ steps.publish.outputs.published-at }}
      artifact: ${{ steps.upload.outputs.artifact_id }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      - id: pages
        uses: actions/configure-pages@v6

      - id: restore
        name: Restore the last site
        env:
          URL: ${{ steps.pages.outputs.base_url }}
        run: |
          site="$RUNNER_TEMP/site"
          mkdir "$site"
          echo "day=$(date -u +%F)" >>"$GITHUB_OUTPUT"
          stored=$(git ls-remote origin "refs/heads/$BRANCH")
          if [ -n "$stored" ]; then
            git fetch --quiet --depth=1 origin "refs/heads/$BRANCH"
            git archive FETCH_HEAD | tar -x -C "$site"
            echo "commit=$(git rev-parse FETCH_HEAD)" >>"$GITHUB_OUTPUT"
            exit
          fi
          # If the branch was deleted, the live site still has the history. Only a 404 means a new site.
          status=$(curl --silent --show-error --location --retry 3 --write-out '%{http_code}' \
            --output "$site/history.ndjson.gz" "$URL/history.ndjson.gz")
          case $status in
            200) echo "::warning::The branch $BRANCH is missing, so the history was taken from $URL." ;;
            404) rm -f "$site/history.ndjson.gz" ;;
            *) echo "::error::The branch $BRANCH is missing, and $URL answered $status."; exit 1 ;;
          esac

      # It holds git data and parsed files. Losing it costs only time.
      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/data
          key: etcd-skew-${{ steps.restore.outputs.day }}
          restore-keys: etcd-skew-
      # That is saved once a day, but this file also says which lists of pull requests the last run missed.
      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/data/publish-memo.json.gz
          key: memo-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: memo-

      - id: publish
        name: Read the sources and write the site
        env:
          ETCD_SKEW_CONFIG: .github/etcd-skew.yaml
          ETCD_SKEW_DATA_DIR: ${{ runner.temp }}/data
          GITHUB_TOKEN: ${{ github.token }}
          URL: ${{ steps.pages.outputs.base_url }}
          ACCEPT_WITHDRAWALS: ${{ inputs.accept-withdrawals }}
        run: |
          log="$RUNNER_TEMP/publish.log"
          arguments=("$RUNNER_TEMP/site" --url "$URL")
          [ "$ACCEPT_WITHDRAWALS" != true ] || arguments+=(--accept-withdrawals)
          code=0
          node scripts/launch.js publish "${arguments[@]}" 2>&1 | tee "$log" || code=$?
          # Exit 1 means that a source failed, and the site is then still written. Node also exits 1 if it crashes.
          if [ "$code" -gt 1 ] || ! grep --quiet '^wrote the site' "$log"; then exit 2; fi
          [ "$code" = 0 ] || echo '::warning::A source failed. The site has its last good facts, and says so.'
          sed -n 's/^warning: /::warning::/p' "$log"
          grep -E '^(wrote the site|warning: )' "$log" >>"$GITHUB_STEP_SUMMARY"
          state() { node -p 'require(process.argv[1])[process.argv[2]]' "$RUNNER_TEMP/site/_site/state.json" "$1"; }
          printf 'snapshot=%s\npublished-at=%s\n' "$(state snapshot)" "$(state publishedAt)" >>"$GITHUB_OUTPUT"

      # A catalogue that is behind must not stop the site, which says so itself.
      - id: review
        name: List what the advisory catalogue has not caught up with
        env:
          ETCD_SKEW_CONFIG: .github/etcd-skew.yaml
          ETCD_SKEW_DATA_DIR: ${{ runner.temp }}/data
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          code=0
          echo >>"$GITHUB_STEP_SUMMARY"
          node scripts/launch.js review --format markdown >>"$GITHUB_STEP_SUMMARY" || code=$?
          case $code in
            0) ;;
            1) echo '::warning::The advisory catalogue is behind. The summary of this job says how.' ;;
            *) echo '::warning::The advisory catalogue could not be fully reviewed.' ;;
          esac

      - id: upload
        uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site
          # The artifact is also what is stored, so it must have `.nojekyll`.
          include-hidden-files: true

  # The history is stored before the site goes live, so no link is handed out that could be lost.
  store:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    outputs:
      commit: ${{ steps.store.outputs.commit }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: github-pages
          path: ${{ runner.temp }}

      - id: store
        name: Store the site in its branch
        env:
          PREVIOUS: ${{ needs.build.outputs.previous }}
        run: |
          site="$RUNNER_TEMP/stored"
          mkdir "$site"
          tar -x -f "$RUNNER_TEMP/artifact.tar" -C "$site"
          test -s "$site/history.ndjson.gz"
          # With the last commit at hand, the push sends only what has changed.
          [ -z "$PREVIOUS" ] || git fetch --quiet --depth=1 origin "refs/heads/$BRANCH"
          export GIT_INDEX_FILE="$RUNNER_TEMP/index"
          git --work-tree "$site" add --all --force
          # The commit has no parent, so the repository grows only as the site does.
          commit=$(git -c user.name=etcd-skew -c user.email=etcd-skew@invalid \
            commit-tree -m 'Publish the site' "$(git write-tree)")
          git push --quiet --force-with-lease="$BRANCH:$PREVIOUS" origin "$commit:refs/heads/$BRANCH"
          echo "commit=$commit" >>"$GITHUB_OUTPUT"

  deploy:
    needs: [build, store]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ needs.build.outputs.url }}
    steps:
      - uses: actions/checkout@v6
        with:
          sparse-checkout: scripts
      - id: deploy
        name: Deploy the site, and see that it is live
        env:
          GITHUB_TOKEN: ${{ github.token }}
          ARTIFACT: ${{ needs.build.outputs.artifact }}
          # The stored commit is new in each run, so Pages never takes the deployment for a repeat.
          COMMIT: ${{ needs.store.outputs.commit }}
          URL: ${{ needs.build.outputs.url }}
          SNAPSHOT: ${{ needs.build.outputs.snapshot }}
          PUBLISHED_AT: ${{ needs.build.outputs.published-at }}
          # For the deployment, and again for the live site. Pages ends a deployment after 10 minutes.
          WAIT_SECONDS: '660'
        run: node scripts/deploy-pages.js
