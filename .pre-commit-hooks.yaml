- id: barbelic
  name: barbelic check
  description: Holds an app's code to its typed contracts.
  entry: barbelic check --app
  language: python
  files: '\.(py|pyi|ini|toml|cfg|ya?ml)$|barbelic-baseline\.json$'
  # A change in one file can break another, so the gate reads the whole app, through its cache.
  pass_filenames: false
  require_serial: true
