#!/usr/bin/env bash
# The one step of action.yml, which sets the variables that do not start with GITHUB_.
set -euo pipefail

refuse() {
  echo "::error title=etcd-skew::$1"
  exit 2
}
in_clone() { git -C "$DIRECTORY" "$@"; }

head=$(in_clone rev-parse HEAD) || refuse 'There is no git repository. Put actions/checkout before this step.'
arguments=(--project "$PROJECT" --format github)
[ -z "$LINE" ] || arguments+=(--line "$LINE")
[ -z "$SITE" ] || arguments+=(--site "$SITE")
[ -z "$ACCEPT" ] || arguments+=(--accept "$(printf %s "$ACCEPT" | tr -s '[:space:]' ,)")

# If the workflow checked out a fork, the branches of its origin are the change's own to choose.
origin=$(in_clone config remote.origin.url || true)
if [[ ${origin%.git} = *[/:]"$GITHUB_REPOSITORY" ]]; then remote=origin; else remote=upstream; fi
base_branch=refs/remotes/$remote/${GITHUB_BASE_REF:-}

base_of_event() {
  case $GITHUB_EVENT_NAME in
    # Unless the workflow chose another commit, the checkout is the pull request merged into its base.
    pull_request) if [ "$head" = "$GITHUB_SHA" ]; then echo 'HEAD^1'; else echo "$base_branch"; fi ;;
    # The push of a new branch or tag has a base of zeros.
    merge_group | push) [[ $EVENT_BASE =~ ^0*$ ]] || echo "$EVENT_BASE" ;;
  esac
}

case $COMMAND in
  check)
    base=${BASE:-$(base_of_event)}
    [ -n "$base" ] || refuse 'This event does not say what to compare with. Give "base", or "command: inspect".'
    arguments+=(--base "$base")
    case $REGISTRY in
      true) ;;
      false) arguments+=(--no-registry) ;;
      *) refuse '"registry" must be true or false.' ;;
    esac
    ;;
  inspect)
    arguments+=(--fail-on "$FAIL_ON")
    # A commit that is not merged yet must not bring the config that judges it.
    case $GITHUB_EVENT_NAME in
      pull_request | merge_group) base=${BASE:-$(base_of_event)} ;;
      pull_request_target) base=${BASE:-$base_branch} ;;
      *) base=$BASE ;;
    esac
    if [ -n "$base" ]; then arguments+=(--base "$base"); else base=HEAD; fi
    ;;
  *) refuse '"command" must be check or inspect.' ;;
esac

# actions/checkout fetches one commit. Kubernetes' tree says which line it is on, and others need their tags.
if [ "$(in_clone rev-parse --is-shallow-repository)" = true ]; then
  depth=(--unshallow --tags origin)
  if [[ $base =~ ^HEAD(\^1)?$ && ($PROJECT = kubernetes || -n $LINE) ]]; then depth=(--depth=2 origin "$head"); fi
  in_clone fetch --quiet --force "${depth[@]}" ||
    refuse 'The history could not be fetched. Give actions/checkout "fetch-depth: 0".'
fi

if [[ $remote = upstream && $base = "$base_branch" ]]; then
  in_clone fetch --quiet --force --no-tags "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "refs/heads/$GITHUB_BASE_REF:$base" ||
    refuse 'The base branch could not be fetched. Let actions/checkout choose the repository, or give "base".'
fi

# This builds the command line alone, and not the pages.
ETCD_SKEW_CONFIG=${CONFIG:-/dev/null} exec node "$GITHUB_ACTION_PATH/scripts/launch.js" \
  "$COMMAND" "${arguments[@]}" -- "$DIRECTORY"
