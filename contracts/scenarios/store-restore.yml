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
    - {do: delete, record: w, outcome: dropped_create, queue: [delete w]}
    - {do: restart}
    - {do: flush, sends: [delete w on 1 by sourceRef], queue: [], server: []}
  dropped-create-was-edited-since:
    - {do: save, record: w, text: A}
    - {do: backup, of: store}
    - {do: flush}
    - {do: elsewhere, action: edit, record: w, text: X}
    - {do: restore, of: store}
    - {do: delete, record: w}
    - {do: flush, queue: [delete w (conflict with X at 2; discard or keep_mine)], server: [w X at 2]}
    - {do: choose, record: w, choice: keep_mine}
    - {do: flush, sends: [delete w on 2], server: []}
  dropped-create-was-never-sent:
    - {do: save, record: w, text: A}
    - {do: restart}
    - {do: delete, record: w, outcome: dropped_create, queue: [delete w]}
    - {do: edit, record: w, text: B, outcome: target_deleted}
    - {do: flush, sends: [delete w on 1 by sourceRef], queue: [], server: []}
  merged-create-had-been-sent:
    - {do: save, record: w, text: A}
    - {do: backup, of: store}
    - {do: flush}
    - {do: restore, of: store}
    - {do: edit, record: w, text: B, outcome: merged_into_create}
    - {do: flush, queue: [save w B (conflict with A at 1; discard or keep_mine)], server: [w A at 1]}
  draft-had-been-saved-with-other-content:
    - {do: backup, of: store}
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: restore, of: store}
    - {do: save, record: w, text: B, outcome: queued}
    - {do: flush, queue: [save w B (conflict with A at 1; discard or keep_mine)]}
    - {do: choose, record: w, choice: keep_mine}
    - {do: flush, server: [w B at 2]}
  merged-create-is-dropped:
    - {do: save, record: w, text: A}
    - {do: backup, of: store}
    - {do: flush}
    - {do: restore, of: store}
    - {do: edit, record: w, text: B, outcome: merged_into_create}
    - {do: delete, record: w, outcome: dropped_create}
    - {do: flush, queue: [], server: []}
  replaced-edit-had-been-sent:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: backup, of: store}
    - {do: flush}
    - {do: restore, of: store}
    - {do: delete, record: w, base: 1, outcome: replaced}
    - {do: flush, queue: [delete w (conflict with A at 2; discard or keep_mine)]}
