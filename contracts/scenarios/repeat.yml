rule: A save is a repeat only of its record's last save. The same create is a repeat at any time.
playedOnce: [dropped-create-stays-dropped]
scenarios:
  create-twice:
    - {do: save, record: w, text: A}
    - {do: save, record: w, text: A, outcome: already_queued, queue: [save w A]}
    - {do: edit, record: w, text: B}
    - {do: save, record: w, text: A, outcome: already_queued, queue: [save w B]}
    - {do: flush}
    - {do: restart}
    - {do: save, record: w, text: A, outcome: already_queued, queue: []}
  create-twice-under-two-keys:
    - {do: save, record: w, text: A}
    - {do: save, record: v, sourceOf: w, text: A, outcome: already_queued, queue: [save w A]}
  dropped-create-stays-dropped:
    - {do: save, record: w, text: A}
    - {do: delete, record: w}
    - {do: save, record: w, text: A, outcome: already_queued, queue: []}
  edit-twice:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: edit, record: w, base: 1, text: A, outcome: already_queued}
    - {do: flush}
    - {do: edit, record: w, base: 1, text: A, outcome: already_queued, queue: []}
  merged-edit-twice:
    - {do: save, record: w, text: A}
    - {do: edit, record: w, text: B}
    - {do: edit, record: w, text: B, outcome: already_queued}
    - {do: flush}
    - {do: edit, record: w, text: B, outcome: already_queued, queue: []}
  a-b-a-ends-as-a:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: edit, record: w, base: 1, text: B}
    - {do: flush}
    - {do: edit, record: w, base: 1, text: A, outcome: queued}
    - {do: flush, sends: [edit w A on 3], server: [w A at 4]}
  a-b-a-behind-a-marked-row:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush, replies: [lost]}
    - {do: edit, record: w, base: 1, text: B}
    - {do: edit, record: w, base: 1, text: A, outcome: replaced, queue: [edit w A, edit w A]}
    - {do: flush, sends: [edit w A on 1 again, edit w A on 2]}
