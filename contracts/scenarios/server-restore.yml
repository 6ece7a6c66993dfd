rule: What a restored server has lost is sent again, or parked if that would overwrite another version.
scenarios:
  idle-flush-notices:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: B}
    - {do: flush}
    - {do: restore, of: server, server: []}
    - {do: flush, stop: drained, queue: [], server: [v B at 1, w A at 1]}
    - {do: flush, sends: []}
  next-save-notices:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: save, record: v, text: B}
    - {do: flush, stop: drained, queue: [], server: [v B at 1, w A at 1]}
  only-the-last-save-is-sent-again:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush}
    - {do: backup, of: server}
    - {do: edit, record: w, text: B}
    - {do: flush}
    - {do: edit, record: w, text: C}
    - {do: flush}
    - {do: restore, of: server}
    - {do: flush, queue: [], server: [v A at 1, w C at 2]}
  lost-delete:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: backup, of: server}
    - {do: delete, record: p, base: 1}
    - {do: flush}
    - {do: restore, of: server, server: [p X at 1]}
    - {do: flush, queue: [], server: []}
  server-has-moved-past-our-save:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: elsewhere, action: edit, record: w, text: Z}
    - {do: flush, queue: [edit w A (conflict with Z at 3; discard or keep_mine)], server: [w Z at 3]}
    - {do: choose, record: w, choice: keep_mine}
    - {do: flush, queue: [], server: [w A at 4]}
  reused-revision:
    - {do: save, record: v, text: A}
    - {do: flush}
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 2, text: A}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: Z}
    - {do: flush, queue: [edit w A (conflict with Z at 2; discard or keep_mine)], server: [v A at 1, w Z at 2]}
  edit-of-a-lost-workout:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: edit, record: w, base: 1, text: B}
    - {do: restore, of: server}
    - {do: flush, queue: [], server: [w B at 2]}
    - {do: edit, record: w, text: C}
    - {do: flush, queue: [], server: [w C at 3]}
  save-under-the-new-id-waits-for-the-lost-version:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: flush, replies: [lost]}
    - {do: edit, record: w, base: 1, text: B}
    - {do: edit, record: w, text: C}
    - {do: flush, queue: [], server: [w C at 3]}
  saves-under-two-ids-stay-apart:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: elsewhere, action: save, record: w, text: A}
    - {do: edit, record: w, text: B}
    - {do: edit, record: w, base: 1, text: C}
    - {do: flush, replies: [ok, {status: 400, code: LG422}], queue: [edit w C (rejected; discard or retry)], server: [w B at 2]}
  put-back-with-a-lost-reply-is-lost-again:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: edit, record: w, base: 2, text: B}
    - {do: flush}
    - {do: restore, of: server}
    - {do: flush, replies: [lost], server: [w B at 2]}
    - {do: flush, sends: [], queue: []}
    - {do: restore, of: server}
    - {do: flush, queue: [], server: [w B at 2]}
  save-in-place-of-a-version-that-was-only-found:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: elsewhere, action: edit, record: w, text: A}
    - {do: save, record: w, text: A}
    - {do: flush, queue: [], server: [w A at 2]}
    - {do: restore, of: server}
    - {do: edit, record: w, base: 1, text: B}
    - {do: flush, server: [w B at 2]}
    - {do: restore, of: server}
    - {do: flush, queue: [], server: [w B at 2]}
  carrier-on-a-reused-revision:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: elsewhere, action: edit, record: w, text: A}
    - {do: save, record: w, text: A}
    - {do: flush, queue: [], server: [w A at 2]}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, text: B}
    - {do: flush, queue: [edit w B (conflict with Y at 2; discard or keep_mine)], server: [w Y at 2]}
  lost-plan-is-created-again:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: edit, record: p, base: 1, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: flush, sends: [save p A], queue: [], server: [p A at 1]}
  server-has-deleted-the-lost-workout:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: delete, record: w}
    - {do: flush, queue: [edit w A (gone; discard or save_as_new)], server: []}
