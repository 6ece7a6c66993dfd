rule: No row, and no receipt, is given up because there are many, or because a row has failed often.
playedOnce: [queue, outage, row-that-keeps-failing, rows-that-keep-failing-take-turns, edits-of-one-record, many-versions-are-lost, parked-rows, receipts]
scenarios:
  queue:
    - {each: 1100, repeat: [{do: save, record: w$, text: A, outcome: queued}]}
    - {do: restart}
    - {do: flush, stop: drained, sends: [{each: 1100, repeat: [save w$ A]}], queue: []}
    - {do: save, record: w1, text: A, outcome: already_queued}
    - {do: edit, record: w1, text: B}
    - {do: flush, sends: [edit w1 B on 1]}
  outage:
    - {do: save, record: w, text: A}
    - each: 40
      repeat:
        - {do: flush, replies: [unreached], stop: transient}
        - {do: flush, replies: [{status: 503}], stop: transient}
        - {do: flush, replies: [{status: 401}, {status: 401}], stop: auth_unavailable}
    - {do: flush, replies: [{status: 503}], retryIn: [150, 300]}
    - {each: 30, repeat: [{do: flush, replies: [{status: 400, code: LG426}], stop: upgrade_required}]}
    - {do: restart, queue: [save w A (failing)]}
    - {do: flush, sends: [save w A again], server: [w A at 1]}
  row-that-keeps-failing:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 500}]}
    - {each: 120, repeat: [{do: flush, replies: [{status: 500}], sends: [save w A again]}]}
    - {do: flush, replies: [{status: 500}], retryIn: [150, 300], queue: [save w A (failing)]}
    - {do: flush, server: [w A at 1]}
  rows-that-keep-failing-take-turns:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {each: 6, repeat: [{do: flush, replies: [unreached]}]}
    - each: 130
      repeat:
        - {do: flush, replies: [unreached], sends: [save w A again]}
        - {do: flush, replies: [{status: 503}], sends: [save v A again]}
    - {do: flush, server: [v A at 1, w A at 1]}
  edits-of-one-record:
    - {do: elsewhere, action: save, record: w, text: X}
    - each: 66
      repeat:
        - {do: edit, record: w, base: 1, text: A, outcome: queued}
        - {do: flush}
        - {do: edit, record: w, base: 1, text: A, outcome: already_queued}
        - {do: edit, record: w, base: 1, text: B, outcome: queued}
        - {do: flush}
    - {do: restart}
    - {do: edit, record: w, base: 1, text: C}
    - {do: flush, sends: [edit w C on 133], queue: []}
  many-versions-are-lost:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: backup, of: server}
    - each: 32
      repeat:
        - {do: edit, record: w, base: 1, text: A}
        - {do: flush}
        - {do: edit, record: w, base: 1, text: B}
        - {do: flush}
    - {do: restore, of: server}
    - {do: flush, sends: [put back w B+ids at 65], queue: [], server: [w B at 65]}
  parked-rows:
    - {each: 520, repeat: [{do: save, record: w$, text: A}]}
    - {do: flush, replies: [{each: 520, repeat: [{status: 413}]}]}
    - {do: restart}
    - {do: save, record: v, text: B}
    - {do: flush, sends: [save v B], queue: [{each: 520, repeat: [save w$ A (rejected; discard or retry)]}]}
  receipts:
    - {each: 520, repeat: [{do: save, record: w$, text: A}]}
    - {do: flush}
    - {do: restart}
    - {do: restore, of: server}
    - {do: flush, queue: [], server: [{each: 520, repeat: [w$ A at 1]}]}
