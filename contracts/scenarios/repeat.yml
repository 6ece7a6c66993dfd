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
  last-save-is-the-one-that-keep-mine-kept:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: edit, record: w, base: 1, text: B}
    - {do: choose, record: w, choice: keep_mine}
    - {do: edit, record: w, base: 1, text: B, outcome: already_queued}
    - {do: edit, record: w, base: 1, text: A, outcome: replaced}
  last-save-is-the-one-that-took-a-rows-place:
    - {do: elsewhere, action: save, record: v, text: X}
    - {do: save, record: w, text: X}
    - each: [A, B, A]
      repeat:
        - {do: edit, record: w, text: $, outcome: merged_into_create}
        - {do: edit, record: v, base: 1, text: $}
        - {do: flush, replies: [{status: 413}, {status: 413}]}
    - {do: edit, record: v, base: 1, text: B, outcome: replaced, queue: [save w A (rejected; discard or retry), edit v B]}
  last-save-is-the-one-that-was-put-back:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: edit, record: w, text: B}
    - {do: flush}
    - {do: restore, of: server}
    - {do: flush}
    - {do: edit, record: w, text: B, outcome: already_queued}
    - {do: save, record: w, text: A, outcome: already_queued}
    - {do: edit, record: w, base: 2, text: A, outcome: queued}
