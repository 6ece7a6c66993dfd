rule: Discard removes the saves of the record that the user was shown, and nothing else.
scenarios:
  all-rows-of-the-record:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 403, code: "42501"}]}
    - {do: edit, record: w, text: B}
    - {do: save, record: v, text: A}
    - {do: choose, record: w, choice: discard, outcome: done, sends: [], queue: [save v A]}
    - {do: edit, record: w, text: C, outcome: target_deleted}
    - {do: flush, sends: [save v A]}
  newer-save-has-joined:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 403, code: "42501"}]}
    - {do: look}
    - {do: edit, record: w, text: B}
    - {do: choose, record: w, choice: discard, stale: true, outcome: refused, queue: [save w B (blocked; discard or retry), edit w B]}
  discarded-create-returns-marked:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [lost]}
    - {do: flush, replies: [{status: 403, code: "42501"}]}
    - {do: choose, record: w, choice: discard}
    - {do: save, record: w, text: A, outcome: queued}
    - {do: edit, record: w, text: B, outcome: queued}
    - {do: flush, sends: [save w A again, edit w B on 1], server: [w B at 2]}
  discarded-delete-is-forgotten:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: delete, record: w, base: 1}
    - {do: flush}
    - {do: choose, record: w, choice: discard}
    - {do: edit, record: w, base: 2, text: A, outcome: queued}
    - {do: flush, server: [w A at 3]}
