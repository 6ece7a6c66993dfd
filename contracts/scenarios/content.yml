rule: Content is kept, replaced and compared whole. Two saves that differ in one point are different saves.
playedOnce: [edit-is-no-repeat, create-is-not-there-already, newer-save-was-not-shown]
scenarios:
  merge-takes-all-of-the-new-content:
    - {do: save, record: w, text: A}
    - {do: edit, record: w, text: B~note, outcome: merged_into_create}
    - {do: flush, sends: [save w B~note under a new key], server: [w B~note at 1]}
  edit-is-no-repeat:
    - {do: save, record: w, text: A}
    - {do: flush}
    - each: [title, date, note, extra, exercise, order, superset, sets, reps, weight, unit, end]
      repeat:
        - {do: edit, record: w, text: A}
        - {do: edit, record: w, text: A~$, outcome: replaced, queue: [edit w A~$]}
    - {do: flush, server: [w A~end at 2]}
  create-is-not-there-already:
    - each: [title, date, note, extra, exercise, order, superset, sets, reps, weight, unit, end]
      repeat:
        - {do: elsewhere, action: save, record: w-$, text: A}
        - {do: save, record: w-$, text: A~$}
        - {do: flush, queue: [save w-$ A~$ (conflict with A at 1; discard or keep_mine)]}
        - {do: choose, record: w-$, choice: discard, outcome: done}
  newer-save-was-not-shown:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 403, code: "42501"}]}
    - {do: look}
    - each: [title, date, note, extra, exercise, order, superset, sets, reps, weight, unit, end]
      repeat:
        - {do: edit, record: w, text: A~$}
        - {do: choose, record: w, choice: discard, stale: true, outcome: refused}
