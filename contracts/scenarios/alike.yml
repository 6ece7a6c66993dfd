rule: Two records, versions or rows that share one name are still two. All of an id is compared.
scenarios:
  plan-with-a-workouts-source:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: save, record: w, text: A}
    - {do: edit, record: p, base: 1, text: B, outcome: queued}
    - {do: flush, replies: [{status: 413}], sends: [save w A, edit p B on 1]}
    - {do: delete, record: p, base: 2, outcome: queued}
    - {do: choose, record: w, choice: discard, queue: [delete p]}
  two-owners-name-one-id:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: delete, record: w, base: 1, user: bob, outcome: queued}
    - {do: edit, record: w, base: 1, text: A, outcome: queued}
    - {do: flush, sends: [edit w A on 1], queue: [delete w for bob]}
    - {do: edit, record: w, base: 1, text: B}
    - {do: sign_in, user: bob}
    - {do: flush, sends: [delete w on 1 for bob], queue: [delete w for bob (gone; discard), edit w B]}
    - {do: choose, record: w, choice: discard, queue: [edit w B]}
  two-owners-use-one-source:
    - {do: save, record: w, text: A}
    - {do: save, record: v, sourceOf: w, text: B, user: bob, outcome: queued}
    - {do: edit, record: w, text: C, outcome: merged_into_create, queue: [save w C, save v B for bob]}
  two-unreadable-rows-have-one-key:
    - {do: import, form: unknown_kind, action: save, record: w, text: A, outcome: queued}
    - {do: import, form: unknown_kind, action: save, record: w, text: B, outcome: queued}
    - {do: save, record: w, text: C, outcome: queued}
    - {do: choose, choice: discard, queue: [row (unreadable; discard), save w C]}
  save-does-not-advance-from-another-version-of-its-revision:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 2, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: Z}
    - {do: edit, record: w, base: 2, text: B}
    - {do: flush, queue: [edit w A+ids (conflict with Z at 2; discard or keep_mine), edit w B]}
    - {do: choose, record: w, choice: discard}
    - {do: flush, queue: [], server: [w B at 3]}
  conflict-shows-the-version-that-has-the-revision-now:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: Z}
    - {do: choose, record: w, choice: keep_mine}
    - {do: flush, queue: [edit w A (conflict with Z at 2; discard or keep_mine)]}
    - {do: choose, record: w, choice: keep_mine}
    - {do: flush, server: [w A at 3]}
  delete-on-a-reused-revision:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: delete, record: w, base: 2}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: Z}
    - {do: flush, queue: [delete w (conflict with Z at 2; discard or keep_mine)], server: [w Z at 2]}
