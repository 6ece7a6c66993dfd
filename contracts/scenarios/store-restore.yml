rule: A row that was in the store when it was opened may have been sent, whatever the store says.
scenarios:
  delivered-row-is-replayed:
    - {do: save, record: w, text: A}
    - {do: backup, of: store}
    - {do: flush}
    - {do: restore, of: store, queue: [save w A]}
    - {do: flush, sends: [save w A again], queue: [], server: [w A at 1]}
  dropped-create-had-been-sent:
    - {do: save, record: w, text: A}
    - {do: backup, of: store}
    - {do: flush}
    - {do: restore, of: store}
    - {do: delete, record: w, outcome: dropped_create, queue: []}
    - {do: restart}
    - {do: flush, sends: [delete w on 1], queue: [], server: []}
  dropped-create-was-edited-since:
    - {do: save, record: w, text: A}
    - {do: backup, of: store}
    - {do: flush}
    - {do: elsewhere, action: edit, record: w, text: X}
    - {do: restore, of: store}
    - {do: delete, record: w}
    - {do: flush, queue: [delete w (conflict with X at 2; discard or keep_mine)], server: [w X at 2]}
  dropped-create-was-lost-and-put-back:
    - {do: save, record: w, text: A}
    - {do: backup, of: store}
    - {do: flush}
    - {do: restore, of: server}
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: restore, of: store}
    - {do: delete, record: w}
    - {do: flush, queue: [delete w (conflict with X at 1; discard or keep_mine)], server: [w X at 1]}
  dropped-create-was-edited-here-before:
    - {do: elsewhere, action: save, record: w, text: A}
    - {do: edit, record: w, base: 1, text: B}
    - {do: save, record: w, text: C}
    - {do: restart}
    - {do: delete, record: w, outcome: dropped_create}
    - {do: flush, queue: [delete w (conflict with B at 2; discard or keep_mine)]}
  dropped-create-is-edited-here-afterwards:
    - {do: save, record: w, text: A}
    - {do: backup, of: store}
    - {do: flush}
    - {do: restore, of: store}
    - {do: delete, record: w, outcome: dropped_create}
    - {do: edit, record: w, base: 1, text: B}
    - {do: flush, queue: [], server: [w B at 2]}
  merged-create-had-been-sent:
    - {do: save, record: w, text: A}
    - {do: backup, of: store}
    - {do: flush}
    - {do: restore, of: store}
    - {do: edit, record: w, text: B, outcome: merged_into_create}
    - {do: flush, queue: [], server: [w B at 2]}
  draft-had-been-saved-with-other-content:
    - {do: backup, of: store}
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: restore, of: store}
    - {do: save, record: w, text: B, outcome: queued}
    - {do: flush, queue: [save w B (conflict with A at 1; discard or keep_mine)]}
    - {do: choose, record: w, choice: keep_mine}
    - {do: flush, server: [w B at 2]}
