- id: barbelic
  name: barbelic check
  description: Holds an app's code to its typed contracts.
  entry: barbelic check --app
  language: python
  # A change in one file can break another, and pre-commit matches no filter to a deleted file.
  # So the gate always reads the whole app, through its cache.
  always_run: true
  pass_filenames: false
  require_serial: true
