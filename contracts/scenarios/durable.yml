rule: What the store has answered is on disk. A kill loses no row, mark, receipt or choice.
playedOnce: [each-change-to-a-row]
scenarios:
  rows-outlive-a-restart:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: B}
    - {do: restart, queue: [save w A, save v B]}
    - {do: flush, sends: [save w A, save v B], queue: []}
    - {do: restart, queue: []}
    - {do: flush, sends: []}
  parked-rows-outlive-a-restart:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: restart, queue: [edit w A (conflict with Y at 2; discard or keep_mine)]}
    - {do: flush, sends: [], stop: drained}
  each-change-to-a-row:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: edit, record: w, text: B, outcome: merged_into_create}
    - {do: delete, record: v, outcome: dropped_create}
    - {do: restart, queue: [save w B]}
    - {do: flush, replies: [{status: 413}]}
    - {do: choose, record: w, choice: discard}
    - {do: restart, queue: []}
    - {do: import, action: save, record: u, text: C}
    - {do: restart, queue: [save u C]}
  crash-keeps-the-rows-that-were-not-being-sent:
    - {do: save, record: u, text: A}
    - {do: flush, replies: [{status: 413}]}
    - {do: save, record: w, text: B}
    - {do: save, record: v, text: C}
    - {do: save, record: v2, text: D, user: bob}
    - {do: flush, replies: [crash], queue: [save u A (rejected; discard or retry), save w B, save v C, save v2 D for bob]}
    - {do: flush, server: [v C at 1, w B at 1], queue: [save u A (rejected; discard or retry), save v2 D for bob]}
  crash-after-some-rows-were-delivered:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [unreached]}
    - {do: edit, record: w, text: B}
    - {do: save, record: v, text: C}
    - {do: save, record: u, text: D}
    - {do: flush, replies: [ok, crash]}
    - {do: flush, queue: [], server: [u D at 1, v C at 1, w B at 2]}
  large-save:
    - {do: save, record: w, text: A~large}
    - {do: restart, queue: [save w A~large]}
    - {do: flush, sends: [save w A~large], server: [w A~large at 1]}
