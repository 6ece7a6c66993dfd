rule: Retry lets a parked row be sent again, unchanged. A choice holds only for a row that is still as it was shown.
scenarios:
  same-request:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 500}]}
    - {do: flush, replies: [{status: 403, code: "42501"}]}
    - {do: choose, record: w, choice: retry, outcome: done, sends: [], queue: [save w A]}
    - {do: edit, record: w, text: B, outcome: queued}
    - {do: flush, sends: [save w A again, edit w B on 1]}
  not-offered:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: choose, record: w, choice: retry, outcome: refused, queue: [edit w A (conflict with Y at 2; discard or keep_mine)]}
  no-longer-parked:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 413}]}
    - {do: look}
    - {do: choose, record: w, choice: retry}
    - {do: choose, record: w, choice: discard, stale: true, outcome: refused, queue: [save w A]}
  parked-for-another-reason:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 413}]}
    - {do: look}
    - {do: choose, record: w, choice: retry}
    - {do: flush, replies: [{status: 403, code: "42501"}]}
    - {do: choose, record: w, choice: retry, stale: true, outcome: refused}
  parked-delete-offers-what-any-row-does:
    - {each: [w, p], repeat: [{do: elsewhere, action: save, record: $, text: X}, {do: delete, record: $, base: 1}]}
    - {do: flush, replies: [{status: 413}, {status: 403, code: "42501"}], queue: [delete w (rejected; discard or retry), delete p (blocked; discard or retry)]}
    - {each: [w, p], repeat: [{do: choose, record: $, choice: retry, outcome: done}]}
    - {do: flush, server: []}
