rule: An imported row keeps its key, its hash and its text, and counts as marked.
scenarios:
  each-kind-is-sent-as-it-was-stored:
    - {do: elsewhere, action: save, record: v, text: X}
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: import, action: save, record: w, text: A, outcome: queued}
    - {do: import, action: edit, record: v, base: 1, text: B, childIds: true, outcome: queued}
    - {do: import, action: edit, record: p, base: 1, text: C, outcome: queued}
    - {do: flush, sends: [save w A as imported, edit v B+ids on 1 as imported, edit p C on 1 as imported]}
    - {do: import, action: delete, record: v, base: 2}
    - {do: import, action: delete, record: p, base: 2}
    - {do: flush, sends: [delete v on 2 as imported, delete p on 2 as imported], server: [w A at 1]}
  old-app-had-sent-it:
    - {do: import, action: save, record: w, text: A, applied: true}
    - {do: edit, record: w, text: B, outcome: queued}
    - {do: flush, sends: [save w A as imported, edit w B on 1], server: [w B at 2]}
  twice:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: import, action: edit, record: w, base: 1, text: A}
    - {do: import, action: edit, record: w, base: 1, text: A, outcome: already_queued}
    - {do: flush}
    - {do: import, action: edit, record: w, base: 1, text: A, outcome: already_queued, queue: []}
  neither-replaces-nor-moves:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: import, action: edit, record: w, base: 1, text: B, outcome: queued, queue: [edit w A, edit w B]}
    - do: flush
      sends: [edit w A on 1, edit w B on 1 as imported]
      queue: [edit w B (conflict with A at 2; discard or keep_mine)]
  key-stands-for-another-hash:
    - {do: save, record: w, text: A}
    - {do: import, action: save, record: w, text: B, outcome: identity_conflict, queue: [save w A]}
  unhashed-plan-row-with-a-base:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: import, form: unhashed, action: edit, record: p, base: 1, text: A, queue: [edit p A]}
    - {do: flush, reads: unreached, sends: [edit p A on 1 under its imported key], server: [p A at 2]}
    - {do: import, form: unhashed, action: edit, record: p, base: 1, text: A, outcome: already_queued}
  unhashed-plan-row-is-prepared-once:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: import, form: unhashed, action: edit, record: p, text: A}
    - {do: flush, reads: unreached, sends: [], stop: transient, queue: [edit p A]}
    - {do: flush, replies: [lost], sends: [edit p A on 1 under its imported key]}
    - {do: restart}
    - {do: flush, sends: [edit p A on 1 again], queue: [], server: [p A at 2]}
  unhashed-plan-row-replaces-no-edit:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: elsewhere, action: edit, record: p, text: Y}
    - {do: import, form: unhashed, action: edit, record: p, text: A}
    - {do: flush, queue: [edit p A (conflict with Y at 2; discard or keep_mine)], server: [p Y at 2]}
  unhashed-delete:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: import, form: unhashed, action: delete, record: p, queue: [delete p]}
    - {do: flush, sends: [delete p on 1 under its imported key], server: []}
  unhashed-row-of-a-deleted-plan:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: elsewhere, action: delete, record: p}
    - {do: import, form: unhashed, action: edit, record: p, text: A}
    - {do: flush, sends: [], queue: [edit p A (gone; discard or save_as_new)]}
  junk-is-kept:
    - {do: import, form: junk, outcome: queued, queue: [row for nobody (unreadable; discard)]}
    - {do: import, form: junk, outcome: already_queued}
    - {do: save, record: w, text: A}
    - {do: flush, sends: [save w A], stop: drained}
    - {do: choose, choice: discard, outcome: done, queue: []}
  unreadable-row-holds-up-its-record:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: import, form: unknown_kind, action: delete, record: w, base: 1, queue: [row w (unreadable; discard)]}
    - {do: edit, record: w, base: 1, text: B, outcome: queued}
    - {do: flush, sends: []}
    - {do: choose, record: w, choice: discard, queue: [edit w B]}
    - {do: flush, sends: [edit w B on 1]}
  unreadable-row-outlives-a-discard:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: import, form: unknown_kind, action: edit, record: w, base: 1, text: B}
    - {do: flush, replies: [{status: 413}], queue: [edit w A (rejected; discard or retry), row w (unreadable; discard)]}
    - {do: choose, record: w, choice: discard, queue: [row w (unreadable; discard)]}
  keys-in-upper-case:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: import, action: save, record: w, text: A, upperCase: true}
    - {do: import, action: save, record: w, text: A, outcome: already_queued}
    - {do: import, action: edit, record: p, base: 1, text: B, upperCase: true}
    - {do: import, action: edit, record: p, base: 1, text: B, outcome: already_queued}
    - {do: edit, record: w, text: C, outcome: queued}
    - {do: flush, sends: [save w A as imported, edit p B on 1 as imported, edit w C on 1], queue: []}
    - {do: import, action: edit, record: p, base: 1, text: B, upperCase: true, outcome: already_queued}
  unhashed-delete-removes-no-edit:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: elsewhere, action: edit, record: p, text: Y}
    - {do: import, form: unhashed, action: delete, record: p}
    - {do: flush, queue: [delete p (conflict with Y at 2; discard or keep_mine)], server: [p Y at 2]}
  unhashed-row-keeps-its-own-base:
    - {each: [p, p2], repeat: [{do: elsewhere, action: save, record: $, text: X}, {do: elsewhere, action: edit, record: $, text: Y}]}
    - {do: import, form: unhashed, action: edit, record: p, base: 2, text: A}
    - {do: import, form: unhashed, action: delete, record: p2, base: 1}
    - {do: flush, queue: [delete p2 (conflict with Y at 2; discard or keep_mine)], server: [p A at 3, p2 Y at 2]}
  row-of-a-record-that-was-deleted-here:
    - {each: [w, v], repeat: [{do: elsewhere, action: save, record: $, text: X}]}
    - {do: delete, record: w, base: 1}
    - {do: flush}
    - {do: delete, record: v, base: 1}
    - {each: [w, v], repeat: [{do: import, action: edit, record: $, base: 1, text: A, outcome: queued}]}
    - {do: flush, queue: [edit w A (gone; discard or save_as_new), edit v A (gone; discard or save_as_new)]}
  row-does-not-replace-a-rejected-one:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush, replies: [{status: 413}]}
    - {do: import, action: edit, record: w, base: 1, text: A, outcome: queued, queue: [edit w A (rejected; discard or retry), edit w A]}
