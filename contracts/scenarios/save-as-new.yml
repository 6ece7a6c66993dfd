rule: Save as new makes one new record from the newest save of a record that is gone.
scenarios:
  workout:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: delete, record: w}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush, queue: [edit w A (gone; discard or save_as_new)]}
    - {do: edit, record: w, base: 1, text: B, childIds: true}
    - {do: save, record: v, text: A}
    - {do: choose, record: w, choice: save_as_new, as: w2, outcome: done, sends: [], queue: [save v A, save w2 B]}
    - {do: flush, sends: [save v A, save w2 B]}
    - {do: edit, record: w2, text: C}
    - {do: flush, sends: [edit w2 C on 1]}
  create-keeps-its-plan:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: delete, record: w}
    - {do: save, record: w, text: A, planned: true}
    - {do: flush, queue: [save w A (gone; discard or save_as_new)]}
    - {do: choose, record: w, choice: save_as_new, as: w2}
    - {do: flush, sends: [save w2 A planned]}
  not-offered-for-a-delete:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: delete, record: w, base: 1}
    - {do: flush, replies: [{status: 400, code: LG404}], queue: [delete w (gone; discard)]}
    - {do: choose, record: w, choice: save_as_new, as: w2, outcome: refused}
  plan-is-made-at-once:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: elsewhere, action: delete, record: p}
    - {do: edit, record: p, base: 1, text: A, childIds: true}
    - {do: flush}
    - {do: choose, record: p, choice: save_as_new, as: p2, outcome: done, sends: [save p2 A], queue: [], server: [p2 A at 1]}
  plan-whose-reply-is-lost:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: elsewhere, action: delete, record: p}
    - {do: edit, record: p, base: 1, text: A}
    - {do: flush}
    - {do: choose, record: p, choice: save_as_new, as: p2, replies: [lost], outcome: refused}
    - {do: restart, queue: [edit p A (gone; discard or save_as_new)]}
    - {do: choose, record: p, choice: save_as_new, as: p2, sends: [save p2 A again], queue: [], server: [p2 A at 1]}
  plan-that-was-edited-between-two-tries:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: elsewhere, action: delete, record: p}
    - {do: edit, record: p, base: 1, text: A}
    - {do: flush}
    - {do: choose, record: p, choice: save_as_new, as: p2, replies: [lost]}
    - {do: edit, record: p, base: 1, text: B}
    - {do: choose, record: p, choice: save_as_new, as: p2, outcome: done, sends: [save p2 B under a used key, save p2 B], queue: [edit p2 B]}
    - {do: flush, sends: [edit p2 B on 1], server: [p2 B at 2]}
  plan-that-this-store-made-before-it-was-restored:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: elsewhere, action: delete, record: p}
    - {do: edit, record: p, base: 1, text: A}
    - {do: flush}
    - {do: backup, of: store}
    - {do: choose, record: p, choice: save_as_new, as: p2}
    - {do: restore, of: store}
    - {do: choose, record: p, choice: save_as_new, as: p3, outcome: done}
    - {do: flush, queue: [edit p2 A (conflict with A at 1; discard or keep_mine)], server: [p2 A at 1]}
  second-try-replaces-no-edit-of-the-new-plan:
    - each: [p1, p2]
      repeat:
        - {do: elsewhere, action: save, record: $, text: X}
        - {do: elsewhere, action: delete, record: $}
        - {do: edit, record: $, base: 1, text: A}
        - {do: flush}
        - {do: choose, record: $, choice: save_as_new, as: $-new, replies: [lost]}
        - {do: edit, record: $, base: 1, text: B}
    - {do: elsewhere, action: edit, record: p1-new, text: Y}
    - {do: edit, record: p2-new, base: 1, text: C}
    - {do: flush}
    - {each: [p1, p2], repeat: [{do: choose, record: $, choice: save_as_new, as: $-new, outcome: done}]}
    - do: flush
      queue: [edit p1-new B (conflict with Y at 2; discard or keep_mine), edit p2-new B (conflict with C at 2; discard or keep_mine)]
      server: [p1-new Y at 2, p2-new C at 2]
