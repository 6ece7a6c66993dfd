rule: A newer save takes the place of its record's last row, if that row was never sent, or of a rejected row.
playedOnce: [delete-drops-a-create]
scenarios:
  edit-merges-into-a-create:
    - {do: save, record: w, text: A, planned: true}
    - {do: save, record: v, text: A}
    - {do: edit, record: w, text: B, outcome: merged_into_create, queue: [save w B, save v A]}
    - {do: restart}
    - {do: edit, record: w, text: C, outcome: merged_into_create}
    - {do: flush, sends: [save w C planned under a new key, save v A]}
    - {do: edit, record: w, text: D, outcome: queued}
    - {do: flush, sends: [edit w D on 1]}
  delete-drops-a-create:
    - {do: save, record: w, text: A}
    - {do: edit, record: w, text: B}
    - {do: delete, record: w, outcome: dropped_create, queue: []}
    - {do: flush, sends: [], server: []}
  edit-replaces-an-edit:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: save, record: v, text: A}
    - {do: edit, record: w, base: 1, text: B, childIds: true, outcome: replaced, queue: [edit w B+ids, save v A]}
    - {do: flush, sends: [edit w B+ids on 1, save v A]}
  delete-replaces-an-edit:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: edit, record: p, base: 1, text: A}
    - {do: delete, record: p, base: 1, outcome: replaced, queue: [delete p]}
    - {do: flush, sends: [delete p on 1]}
  only-the-last-row-is-replaced:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [unreached]}
    - {do: edit, record: w, text: B, outcome: queued}
    - {do: edit, record: w, text: C, outcome: replaced, queue: [save w A, edit w C]}
    - {do: delete, record: w, outcome: replaced, queue: [save w A, delete w]}
  rows-that-a-flush-did-not-reach:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [unreached], sends: [save w A]}
    - {do: restart}
    - {do: edit, record: v, text: B, outcome: merged_into_create}
  edit-replaces-a-rejected-edit-and-those-behind:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush, replies: [lost]}
    - {do: edit, record: w, base: 1, text: B}
    - {do: flush, replies: [{status: 400, code: LG422}], queue: [edit w B (rejected; discard or retry), edit w B]}
    - {do: edit, record: w, base: 1, text: C, outcome: replaced, queue: [edit w C]}
    # The first edit was applied after all, and the store never got its receipt.
    - {do: flush, sends: [edit w C on 1], queue: [edit w C (conflict with A at 2; discard or keep_mine)]}
  edit-merges-into-a-rejected-create-and-keeps-its-mark:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 413}]}
    - {do: edit, record: w, text: B, outcome: merged_into_create, queue: [save w B]}
    - {do: delete, record: w, outcome: queued}
    - {do: flush, sends: [save w B under a new key, delete w on 1]}
  edit-by-server-id-replaces-a-rejected-create:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [lost]}
    - {do: flush, replies: [{status: 413}]}
    - {do: edit, record: w, base: 1, text: B, outcome: replaced, queue: [edit w B]}
    - {do: edit, record: w, text: C, outcome: queued}
    - {do: flush, sends: [edit w B on 1, edit w C on 2]}
  delete-waits-behind-a-rejected-row:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 400, code: LG422}]}
    - {do: delete, record: w, outcome: queued, queue: [save w (rejected; discard or retry), delete w]}
