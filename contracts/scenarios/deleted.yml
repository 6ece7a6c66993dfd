rule: A record that was deleted on this device, or never saved on it, takes no edit.
playedOnce: [dropped-create]
scenarios:
  edit-after-a-delete:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: delete, record: w, base: 1}
    - {do: edit, record: w, base: 1, text: A, outcome: target_deleted, queue: [delete w]}
    - {do: flush}
    - {do: restart}
    - {do: edit, record: w, base: 1, text: A, outcome: target_deleted, queue: []}
  second-delete:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: delete, record: w, base: 1}
    - {do: delete, record: w, outcome: already_queued, queue: [delete w]}
    - {do: flush}
    - {do: delete, record: w, outcome: already_queued, queue: []}
  dropped-create:
    - {do: save, record: w, text: A}
    - {do: delete, record: w}
    - {do: edit, record: w, text: B, outcome: target_deleted}
    - {do: delete, record: w, outcome: target_deleted, queue: []}
  unknown-pending-id:
    - {do: edit, record: w, text: A, outcome: target_deleted, queue: []}
  another-owners-pending-id:
    - {do: save, record: w, text: A}
    - {do: delete, record: w, user: bob, outcome: target_deleted, queue: [save w A]}
