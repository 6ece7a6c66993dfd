name: Barbelic
description: Holds an app's code to its typed contracts, or guards a contract's changes.
inputs:
  command:
    description: check or guard.
    default: check
  paths:
    description: For check, files or folders, one on each line. By default those in [tool.barbelic], or else all.
    default: ""
  against:
    description: For guard, the git ref to judge by. By default a pull request's base branch, or else the lock.
    default: ""
  python:
    description: >-
      The interpreter or virtual environment that has the app's dependencies.
      By default the one that the project configures, or else python on PATH.
    default: ""
  config-file:
    description: For check, the app's mypy configuration. By default the nearest one to each path.
    default: ""
  format:
    description: github, text, sarif or junit.
    default: github
  output:
    description: A file to write the report to, as well as the log.
    default: ""
  working-directory:
    description: Where the other paths count from.
    default: .
runs:
  using: composite
  steps:
    # Barbelic gets a new environment, so that it leaves the app's mypy alone. That is made on the
    # app's Python where it can be, so that mypy can load the app's compiled plugins.
    - id: install
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        for base in "$PYTHON" "$PYTHON/bin/python" "$PYTHON/Scripts/python.exe" python python3; do
          "$base" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
        done
        home=$(mktemp -d "$RUNNER_TEMP/barbelic.XXXXXX")
        "$base" -m venv "$home"
        gate="$home/bin/python"
        [ -e "$gate" ] || gate="$home/Scripts/python.exe"
        install=("$gate" -m pip install --quiet --disable-pip-version-check -c "$GITHUB_ACTION_PATH/constraints.txt")
        "${install[@]}" hatchling
        "${install[@]}" --no-build-isolation "$GITHUB_ACTION_PATH"
        echo "gate=$gate" >> "$GITHUB_OUTPUT"
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GATE: ${{ steps.install.outputs.gate }}
        COMMAND: ${{ inputs.command }}
        PATHS: ${{ inputs.paths }}
        AGAINST: ${{ inputs.against }}
        PYTHON: ${{ inputs.python }}
        CONFIG_FILE: ${{ inputs.config-file }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
      run: |
        export BARBELIC_FALLBACK_PYTHON=python
        barbelic=("$GATE" -P -m barbelic "${COMMAND:-check}" ${PYTHON:+"--python=$PYTHON"})
        paths=()
        case "${COMMAND:-check}" in
          check)
            barbelic+=(--app ${CONFIG_FILE:+"--config-file=$CONFIG_FILE"})
            while read -r path; do [ -z "$path" ] || paths+=("$path"); done <<< "$PATHS"
            ;;
          guard)
            against=${AGAINST:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}
            barbelic+=(${against:+"--against=$against"})
            "${barbelic[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" 2>/dev/null || true
            ;;
          *) echo "The input 'command' must be check or guard." >&2; exit 2 ;;
        esac
        "${barbelic[@]}" --format "$FORMAT" ${paths:+--} "${paths[@]}" | tee -- "${OUTPUT:-/dev/null}"
