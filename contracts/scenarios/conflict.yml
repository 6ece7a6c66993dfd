rule: A save that meets another version is parked beside that version. Nothing is overwritten unasked.
scenarios:
  edit:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - do: flush
      sends: [edit w A on 1]
      stop: drained
      queue: [edit w A (conflict with Y at 2; discard or keep_mine)]
      server: [w Y at 2]
  plan-delete:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: elsewhere, action: edit, record: p, text: Y}
    - {do: delete, record: p, base: 1}
    - {do: flush, queue: [delete p (conflict with Y at 2; discard or keep_mine)]}
  equal-edit-that-is-still-the-newest:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: A}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush, queue: [], server: [w A at 2]}
  equal-edit-that-was-overtaken:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: A}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush, queue: [edit w A (conflict with Y at 3; discard or keep_mine)]}
  own-edit-that-was-overtaken-is-no-conflict:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush, replies: [lost]}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: flush, sends: [edit w A on 1 again], queue: [], server: [w Y at 3]}
  edit-with-their-content:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: elsewhere, action: edit, record: w, text: A}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush, queue: [edit w A (conflict with A at 3; discard or keep_mine)]}
  create:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: save, record: w, text: A}
    - {do: flush, sends: [save w A], queue: [save w A (conflict with X at 1; discard or keep_mine)]}
  create-that-is-there-already:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: A}
    - {do: save, record: w, text: A}
    - {do: flush, sends: [save w A, edit w A on 2], queue: [], server: [w A at 3]}
    - {do: edit, record: w, text: B}
    - {do: flush, sends: [edit w B on 3]}
  merged-create-meets-its-first-content:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [lost]}
    - {do: flush, replies: [{status: 413}]}
    - {do: edit, record: w, text: B, outcome: merged_into_create}
    - {do: flush, sends: [save w B under a new key], queue: [save w B (conflict with A at 1; discard or keep_mine)]}
  detail-cannot-be-read:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 1, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, reads: unreached, stop: transient, queue: [edit w A, save v A]}
    - {do: flush, reads: {status: 405, code: "25006"}, stop: transient, queue: [edit w A (failing)]}
    - {do: flush, sends: [edit w A on 1 again], queue: [edit w A (conflict with Y at 2; discard or keep_mine)]}
  deleted-before-its-detail-is-read:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush, reads: {status: 400, code: LG404}, queue: [edit w A (gone; discard or save_as_new)]}
  answer-is-not-a-detail:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush, reads: {body: "[]"}, queue: [edit w A (blocked; discard or retry)]}
  read-is-told-to-wait-or-upgrade:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 1, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, reads: {status: 429, retryAfter: 60}, retryIn: [60, 60], queue: [edit w A, save v A]}
    - {do: flush, reads: {status: 400, code: LG426}, stop: upgrade_required, queue: [edit w A, save v A]}
  edit-of-the-same-content-is-not-stored:
    - {do: elsewhere, action: save, record: w, text: A}
    - {do: save, record: w, text: A}
    - {do: flush, replies: [ok, unreached], sends: [save w A, edit w A on 1], queue: [save w A]}
    - {do: flush, sends: [save w A again, edit w A on 1 again], queue: [], server: [w A at 2]}
  read-meets-a-login-page:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, reads: {body: <html>}, stop: transient, queue: [save w A (failing)]}
  own-edit-that-was-advanced-and-overtaken-is-no-conflict:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [lost]}
    - {do: edit, record: w, text: B}
    - {do: flush, replies: [ok, lost]}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: flush, queue: [], server: [w Y at 3]}
  each-way-to-queue-an-edit-gives-it-a-save-id:
    - {do: save, record: w, text: X}
    - {do: elsewhere, action: save, record: v, text: X}
    - {do: elsewhere, action: edit, record: v, text: Y}
    - {do: edit, record: v, base: 1, text: A}
    - {do: flush}
    - {do: edit, record: w, text: B}
    - {do: edit, record: w, text: A, outcome: replaced}
    - {do: choose, record: v, choice: keep_mine}
    - {each: [w, v], repeat: [{do: elsewhere, action: edit, record: $, text: A}, {do: elsewhere, action: edit, record: $, text: Z}]}
    - {do: flush, queue: [edit v A (conflict with Z at 4; discard or keep_mine), edit w A (conflict with Z at 3; discard or keep_mine)]}
  edit-keeps-its-save-id-when-it-advances:
    - {do: elsewhere, action: save, record: v, text: X}
    - {do: save, record: w, text: A}
    - {do: edit, record: v, base: 1, text: A}
    - {do: flush, replies: [{status: 500}, {status: 500}]}
    - {do: edit, record: w, text: B}
    - {do: edit, record: v, base: 1, text: B}
    - {do: flush, replies: [ok, {status: 500}, ok, {status: 500}], server: [v A at 2, w A at 1]}
    - {each: [w, v], repeat: [{do: elsewhere, action: edit, record: $, text: B}, {do: elsewhere, action: edit, record: $, text: Z}]}
    - {do: flush, queue: [edit w B (conflict with Z at 3; discard or keep_mine), edit v B (conflict with Z at 4; discard or keep_mine)]}
