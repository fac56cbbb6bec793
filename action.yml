name: etcd-skew
description: Check what a change does to a project's etcd pins, or stop a release that pins a bad etcd.
branding: { icon: shield, color: blue }

inputs:
  command:
    description: '`check` judges a change. `inspect` judges the commit that is checked out, as a release gate.'
    default: check
  project:
    description: A built-in project, or one that `config` declares.
    default: kubernetes
  config:
    description: The path of a config file. Without it, none is read. A change is judged by its base's copy.
    default: ''
  accept:
    description: The ids or CVEs of findings that may pass, with commas or white space between them.
    default: ''
  line:
    description: The release line, such as 1.34, if the repository's tags and branches do not say.
    default: ''
  base:
    description: What the change is compared with, and where its config comes from. By default, the event says.
    default: ''
  registry:
    description: For `check`, whether to read the images that change from their registry, or use the bundled facts.
    default: 'true'
  fail-on:
    description: For `inspect`, the level that fails the step, `known-bad` or `caution`.
    default: known-bad
  site:
    description: The address of a published site or a server whose newest data and catalogue are used.
    default: ''
  directory:
    description: Where the repository is checked out.
    default: .

runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      # Inputs go through the environment, so that none is ever read as part of a command.
      env:
        COMMAND: ${{ inputs.command }}
        PROJECT: ${{ inputs.project }}
        CONFIG: ${{ inputs.config }}
        ACCEPT: ${{ inputs.accept }}
        LINE: ${{ inputs.line }}
        BASE: ${{ inputs.base }}
        REGISTRY: ${{ inputs.registry }}
        FAIL_ON: ${{ inputs.fail-on }}
        SITE: ${{ inputs.site }}
        DIRECTORY: ${{ inputs.directory }}
        EVENT_BASE: ${{ github.event.merge_group.base_sha || github.event.before }}
