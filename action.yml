name: Barbelic check
description: Holds an app's code to its typed contracts, and annotates the pull request.
inputs:
  paths:
    description: Files or folders, one on each line. By default those in [tool.barbelic], or else all.
    default: ""
  python:
    description: The interpreter (3.11 or later) that has the app's dependencies installed.
    default: python
  config-file:
    description: The app's mypy configuration. By default the nearest one to each path.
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
    # The gate gets an environment of its own, on the app's Python, so that it leaves the app's
    # mypy alone and can load the app's mypy plugins.
    - id: install
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        home="$RUNNER_TEMP/barbelic"
        "$PYTHON" -m venv "$home"
        gate="$home/bin/python"
        [ -e "$gate" ] || gate="$home/Scripts/python.exe"
        "$gate" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "gate=$gate" >> "$GITHUB_OUTPUT"
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GATE: ${{ steps.install.outputs.gate }}
        PATHS: ${{ inputs.paths }}
        PYTHON: ${{ inputs.python }}
        CONFIG_FILE: ${{ inputs.config-file }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
      run: |
        words=(--python "$PYTHON" --format "$FORMAT")
        [ -z "$CONFIG_FILE" ] || words+=(--config-file "$CONFIG_FILE")
        words+=(--)
        while read -r path; do [ -z "$path" ] || words+=("$path"); done <<< "$PATHS"
        "$GATE" -P -m barbelic check "${words[@]}" | tee -- "${OUTPUT:-/dev/null}"
