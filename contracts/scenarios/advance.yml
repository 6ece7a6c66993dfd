rule: A save moves to a later revision over this store's own receipts, with no gap, and in no other way.
scenarios:
  two-edits-from-one-base:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: restart}
    - {do: edit, record: w, base: 1, text: B}
    - {do: flush, sends: [edit w B on 2]}
    - {do: delete, record: w, base: 1}
    - {do: flush, sends: [delete w on 3], server: []}
  plan-takes-the-receipts-time:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: edit, record: p, base: 1, text: A}
    - {do: flush}
    - {do: edit, record: p, base: 1, text: B}
    - {do: flush, sends: [edit p B on 2], server: [p B at 3]}
    - {do: delete, record: p, base: 2}
    - {do: flush, sends: [delete p on 3], server: []}
  moved-edit-loses-its-child-ids:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A, childIds: true}
    - {do: flush, replies: [lost]}
    - {do: edit, record: w, base: 1, text: B, childIds: true, queue: [edit w A+ids, edit w B+ids]}
    - {do: flush, sends: [edit w A+ids on 1 again, edit w B on 2]}
  pending-id-works-after-delivery:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: edit, record: w, base: 1, text: B}
    - {do: flush}
    - {do: restart}
    - {do: edit, record: w, text: C, outcome: queued}
    - {do: flush, sends: [edit w C on 2]}
    - {do: delete, record: w}
    - {do: flush, sends: [delete w on 3]}
  not-over-another-devices-edit:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: elsewhere, action: edit, record: w, text: X}
    - {do: edit, record: w, text: B}
    - do: flush
      sends: [edit w B on 1]
      queue: [edit w B (conflict with X at 2; discard or keep_mine)]
      server: [w X at 2]
  not-over-a-gap:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush}
    - {do: elsewhere, action: edit, record: w, text: Y}
    - {do: edit, record: w, base: 3, text: B}
    - {do: flush, server: [w B at 4]}
    - {do: edit, record: w, base: 1, text: C}
    - {do: flush, sends: [edit w C on 2], server: [w B at 4]}
  carrier-takes-its-records-source:
    - {do: save, record: v, sourceOf: w, text: A}
    - {do: flush}
    - {do: edit, record: v, text: B}
    - {do: flush, sends: [edit w B on 1]}
  over-the-receipt-of-an-imported-row:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: import, action: edit, record: w, base: 1, text: A}
    - {do: edit, record: w, base: 1, text: B}
    - {do: flush, sends: [edit w A on 1 as imported, edit w B on 2]}
  over-each-kind-of-own-edit:
    - {each: [w, v], repeat: [{do: elsewhere, action: save, record: $, text: X}, {do: elsewhere, action: edit, record: $, text: Y}]}
    - {do: edit, record: w, base: 1, text: A}
    - {do: save, record: v, text: Y}
    - {do: flush}
    - {do: choose, record: w, choice: keep_mine}
    - {do: flush, server: [v Y at 3, w A at 3]}
    - {each: [w, v], repeat: [{do: edit, record: $, base: 2, text: B}]}
    - {do: flush, sends: [edit w B on 3, edit v B on 3]}
