rule: A save that was accepted is kept, in its place, until it has been delivered.
scenarios:
  create-is-sent:
    - {do: save, record: w, text: A, planned: true, outcome: queued, sends: [], queue: [save w A]}
    - {do: flush, sends: [save w A planned], stop: drained, retryIn: null, queue: [], server: [w A at 1]}
    - {do: flush, sends: [], stop: drained}
  each-kind-is-sent:
    - {do: elsewhere, action: save, record: v, text: X}
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: elsewhere, action: save, record: p2, text: X}
    - {do: edit, record: w, base: 1, text: A, childIds: true, outcome: queued}
    - {do: delete, record: v, base: 1, outcome: queued}
    - {do: edit, record: p, base: 1, text: B, outcome: queued}
    - {do: delete, record: p2, base: 1, outcome: queued, queue: [edit w A+ids, delete v, edit p B, delete p2]}
    - do: flush
      sends: [edit w A+ids on 1, delete v on 1, edit p B on 1, delete p2 on 1]
      server: [p B at 2, w A at 2]
