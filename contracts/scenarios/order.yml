rule: Only a record's first row is sent, and a parked row holds up its own record and no other.
scenarios:
  rows-go-in-the-order-of-the-queue:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [unreached]}
    - {do: save, record: v, text: A}
    - {do: edit, record: w, text: B}
    - {do: save, record: u, text: A, queue: [save w A, save v A, edit w B, save u A]}
    - {do: flush, sends: [save w A again, save v A, edit w B on 1, save u A]}
  parked-row-holds-up-its-record-alone:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush, replies: [unreached]}
    - {do: edit, record: w, base: 1, text: B}
    - {do: save, record: v, text: A}
    - do: flush
      replies: [{status: 403, code: "42501"}]
      sends: [edit w A on 1 again, save v A]
      stop: drained
      queue: [edit w B (blocked; discard or retry), edit w B]
    - {do: flush, sends: []}
  failing-row-holds-up-its-record:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush, replies: [{status: 500}]}
    - {do: edit, record: w, base: 1, text: B}
    - {do: flush, replies: [{status: 500}], sends: [edit w A on 1 again], queue: [edit w A (failing), edit w B]}
  edit-by-server-id-waits-for-its-create:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [lost]}
    - {do: edit, record: w, text: B}
    - {do: edit, record: w, base: 1, text: C, outcome: replaced, queue: [save w A, edit w C]}
    - {do: flush, sends: [save w A again, edit w C on 1], server: [w C at 2]}
  edit-by-server-id-joins-a-create-that-was-never-sent:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: save, record: w, text: A}
    - {do: edit, record: w, base: 1, text: B, outcome: queued}
    - {do: flush, sends: [save w A], queue: [save w B (conflict with X at 1; discard or keep_mine), edit w B]}
