rule: Keep mine puts the record's newest save on the revision that the user was shown.
scenarios:
  newest-save:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: save, record: v, text: A}
    - {do: edit, record: w, base: 1, text: B, childIds: true, outcome: queued}
    - {do: choose, record: w, choice: keep_mine, outcome: done, sends: [], queue: [edit w B, save v A]}
    - {do: flush, sends: [edit w B on 2, save v A], server: [v A at 1, w B at 3]}
  server-has-moved-on-again:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: elsewhere, action: edit, record: p, text: Y}
    - {do: edit, record: p, base: 1, text: A}
    - {do: flush}
    - {do: elsewhere, action: edit, record: p, text: Z}
    - {do: choose, record: p, choice: keep_mine}
    - {do: flush, sends: [edit p A on 2], queue: [edit p A (conflict with Z at 3; discard or keep_mine)]}
    - {do: choose, record: p, choice: keep_mine}
    - {do: flush, server: [p A at 4]}
  newest-save-is-a-delete:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: delete, record: w, base: 1, queue: [edit w (conflict with Y at 2; discard or keep_mine), delete w]}
    - {do: choose, record: w, choice: keep_mine, queue: [delete w]}
    - {do: flush, sends: [delete w on 2], server: []}
  create-becomes-an-edit:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: choose, record: w, choice: keep_mine, queue: [edit w A]}
    - {do: edit, record: w, text: B, outcome: replaced}
    - {do: flush, sends: [edit w B on 2], server: [w B at 3]}
  content-was-shown-and-is-now-a-delete:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: look}
    - {do: delete, record: w, base: 1}
    - {do: choose, record: w, choice: keep_mine, stale: true, outcome: refused}
    - {do: flush, sends: [], server: [w Y at 2]}
