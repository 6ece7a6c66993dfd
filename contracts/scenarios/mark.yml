rule: A row is marked before it is sent. From then on it is sent unchanged, and no save replaces it.
scenarios:
  lost-reply-is-sent-again:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [lost], sends: [save w A], stop: transient, queue: [save w A]}
    - {do: flush, sends: [save w A again], queue: [], server: [w A at 1]}
  no-merge-after-a-lost-reply:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [lost]}
    - {do: edit, record: w, text: B, outcome: queued, queue: [save w A, edit w B]}
    - {do: flush, sends: [save w A again, edit w B on 1], server: [w B at 2]}
  no-drop-after-a-lost-reply:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [lost]}
    - {do: delete, record: w, outcome: queued, queue: [save w A, delete w]}
    - {do: flush, sends: [save w A again, delete w on 1], server: []}
  an-error-leaves-the-mark:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 503}]}
    - {do: restart}
    - {do: edit, record: w, text: B, outcome: queued}
  crash-during-a-send:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [crash], sends: [save w A], queue: [save w A]}
    - {do: delete, record: w, outcome: queued}
    - {do: flush, sends: [save w A again, delete w on 1], server: []}
  marked-edit-is-not-replaced:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: edit, record: p, base: 1, text: A}
    - {do: flush, replies: [lost]}
    - {do: edit, record: p, base: 1, text: B, outcome: queued}
    - {do: flush, sends: [edit p A on 1 again, edit p B on 2], server: [p B at 3]}
