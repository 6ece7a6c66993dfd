rule: What a restored server has lost is put back as it was, or parked if the server holds a version that it does not replace.
scenarios:
  idle-flush-notices:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: B}
    - {do: flush}
    - {do: restore, of: server, server: []}
    - {do: flush, stop: drained, sends: [put back v B+ids at 1, put back w A+ids at 1], queue: [], server: [v B at 1, w A at 1]}
    - {do: flush, sends: []}
  next-save-notices:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: save, record: v, text: B}
    - {do: flush, stop: drained, queue: [], server: [v B at 1, w A at 1]}
  only-the-last-version-is-put-back:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush}
    - {do: backup, of: server}
    - {do: edit, record: w, text: B}
    - {do: flush}
    - {do: edit, record: w, text: C}
    - {do: flush}
    - {do: restore, of: server}
    - {do: flush, sends: [put back w C+ids at 3], queue: [], server: [v A at 1, w C at 3]}
  version-keeps-its-plan:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: save, record: w, text: A, planned: true}
    - {do: flush}
    - {do: edit, record: w, text: B}
    - {do: flush}
    - {do: restore, of: server}
    - {do: flush, sends: [put back w B+ids at 2], server: [w B at 2 planned]}
  lost-plan:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: edit, record: p, base: 1, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: flush, sends: [put back p A+ids at 2], queue: [], server: [p A at 2]}
  lost-delete:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: backup, of: server}
    - {do: delete, record: p, base: 1}
    - {do: flush}
    - {do: restore, of: server, server: [p X at 1]}
    - {do: flush, sends: [put back p deleted at 2], queue: [], server: []}
  delete-of-a-record-that-the-server-lacks:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: delete, record: w, base: 1}
    - {do: flush}
    - {do: restore, of: server}
    - {do: flush, sends: [put back w deleted at 2], queue: []}
    - {do: elsewhere, action: put_back, record: w, base: 1, server: []}
  another-device-has-put-back-an-earlier-version:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: elsewhere, action: put_back, record: w, base: 1, server: [w X at 1]}
    - {do: flush, queue: [], server: [w A at 2]}
  another-device-has-put-back-a-later-version:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: elsewhere, action: edit, record: w, text: X}
    - {do: restore, of: server}
    - {do: elsewhere, action: put_back, record: w, base: 2}
    - {do: flush, sends: [put back w A+ids at 1], queue: [], server: [w X at 2]}
    - {do: edit, record: w, text: B}
    - {do: flush, queue: [edit w B (conflict with X at 2; discard or keep_mine)]}
  versions-have-diverged:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: elsewhere, action: edit, record: w, text: Z}
    - {do: flush, queue: [edit w A+ids (conflict with Z at 3; discard or keep_mine)], server: [w Z at 3]}
    - {do: choose, record: w, choice: keep_mine}
    - {do: flush, sends: [edit w A on 3], queue: [], server: [w A at 4]}
  diverged-with-the-same-content:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: edit, record: w, base: 2, text: B}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: elsewhere, action: edit, record: w, text: A}
    - {do: flush, queue: [], server: [w B at 5]}
  choice-settles-the-saves-that-were-made-from-it:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: edit, record: w, base: 2, text: B}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: flush, queue: [edit w B (conflict with Y at 2; discard or keep_mine), edit w B]}
    - {do: choose, record: w, choice: keep_mine, queue: [edit w B]}
    - {do: flush, queue: [], server: [w B at 3]}
  choice-spares-a-save-of-another-version:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: flush}
    - {do: edit, record: w, base: 2, text: B, queue: [edit w A+ids (conflict with Y at 2; discard or keep_mine), edit w B]}
    - {do: choose, record: w, choice: discard, queue: [edit w B]}
    - {do: flush, server: [w B at 3]}
  server-has-deleted-an-earlier-version:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: backup, of: server}
    - {do: edit, record: w, text: B}
    - {do: flush}
    - {do: restore, of: server}
    - {do: elsewhere, action: delete, record: w}
    - {do: flush, queue: [edit w B+ids (gone; discard or save_as_new)], server: []}
  reused-revision:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 2, text: A}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: Z}
    - {do: flush, queue: [edit w A (conflict with Z at 2; discard or keep_mine)], server: [w Z at 2]}
  carrier-on-a-reused-revision:
    - {do: elsewhere, action: save, record: w, text: A}
    - {do: backup, of: server}
    - {do: save, record: w, text: A}
    - {do: flush, server: [w A at 2]}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: flush}
    - {do: choose, record: w, choice: discard, queue: []}
    - {do: edit, record: w, text: B}
    - {do: flush, queue: [edit w B (conflict with Y at 2; discard or keep_mine)], server: [w Y at 2]}
  saves-of-a-lost-version-go-on:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: edit, record: w, base: 1, text: B}
    - {do: restore, of: server}
    - {do: flush, queue: [], server: [w B at 2]}
    - {do: edit, record: w, text: C}
    - {do: flush, queue: [], server: [w C at 3]}
  row-that-the-loss-had-parked:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: edit, record: w, text: B}
    - {do: flush, replies: [{status: 400, code: LG404}]}
    - {do: restore, of: server}
    - {do: flush, queue: [], server: [w B at 2]}
  put-back-has-a-new-key-each-time:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: flush, replies: [lost], sends: [put back w A+ids at 1], queue: [edit w A+ids]}
    - {do: flush, sends: [put back w A+ids at 1], queue: []}
    - {do: restore, of: server}
    - {do: flush, sends: [put back w A+ids at 1], server: [w A at 1]}
  check-that-fails-is-made-again:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: flush, checks: unreached, stop: drained, queue: []}
    - {do: flush, checks: {status: 429, retryAfter: 60}, stop: transient, retryIn: [60, 60]}
    - {do: flush, server: [w A at 1]}
  each-owner-has-a-last-receipt:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: sign_in, user: bob}
    - {do: save, record: v, text: B}
    - {do: flush, sends: [save v B for bob]}
    - {do: restore, of: server}
    - {do: flush, server: [v B at 1 for bob]}
    - {do: sign_in, user: ann}
    - {do: flush, server: [v B at 1 for bob, w A at 1]}
  each-kind-of-write-is-put-back:
    - {each: [w, v, p, p2], repeat: [{do: elsewhere, action: save, record: $, text: X}]}
    - {do: backup, of: server}
    - {each: [w, p], repeat: [{do: edit, record: $, base: 1, text: A}]}
    - {each: [v, p2], repeat: [{do: delete, record: $, base: 1}]}
    - {do: import, action: save, record: u, text: B}
    - {do: save, record: u2, text: C}
    - {do: flush}
    - {do: restore, of: server}
    - {do: flush, queue: [], server: [p A at 2, u B at 1, u2 C at 1, w A at 2]}
  write-of-each-choice-is-put-back:
    - {each: [w, v, p], repeat: [{do: elsewhere, action: save, record: $, text: X}, {do: edit, record: $, base: 1, text: A}]}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {each: [v, p], repeat: [{do: elsewhere, action: delete, record: $}]}
    - {do: flush}
    - {do: choose, record: p, choice: save_as_new, as: p2}
    - {do: choose, record: v, choice: save_as_new, as: v2}
    - {do: choose, record: w, choice: keep_mine}
    - {do: flush}
    - {do: restore, of: server}
    - {do: flush, queue: [], server: [p2 A at 1, v2 A at 1, w A at 3]}
  only-saves-of-the-lost-version-move-with-it:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 2, text: A}
    - {do: flush}
    - {do: edit, record: w, base: 3, text: B}
    - {do: flush, replies: [unreached]}
    - {do: edit, record: w, base: 1, text: C}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: A}
    - {do: flush, queue: [edit w C (conflict with B at 4; discard or keep_mine)], server: [w B at 4]}
  lost-delete-meets-a-new-edit:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: delete, record: w, base: 1}
    - {do: flush}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: flush, queue: [delete w (conflict with Y at 2; discard or keep_mine)], server: [w Y at 2]}
    - {do: choose, record: w, choice: discard}
    - {do: edit, record: w, base: 2, text: A, outcome: queued}
  restore-is-cut-short:
    - {each: [w, v, u], repeat: [{do: save, record: $, text: A}]}
    - {do: flush}
    - {do: restore, of: server}
    - {do: flush, replies: [ok, crash]}
    - {do: edit, record: w, text: B, outcome: queued}
    - {do: flush, queue: [], server: [u A at 1, v A at 1, w B at 2]}
  spared-save-keeps-a-choice-of-its-own:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: restore, of: server}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: flush}
    - {do: edit, record: w, base: 2, text: B}
    - {do: choose, record: w, choice: keep_mine, queue: [edit w A, edit w B]}
    - {do: flush, replies: [{status: 413}], queue: [edit w A (rejected; discard or retry), edit w B]}
    - {do: edit, record: w, base: 2, text: C, outcome: queued}
    - {do: choose, record: w, choice: discard, queue: [edit w B, edit w C]}
