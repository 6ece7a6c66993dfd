rule: A key or a sourceRef stands for one owner and one content, and a save that says otherwise is refused.
scenarios:
  one-key-with-other-content:
    - {do: save, record: w, text: A}
    - {do: save, record: w, text: B, outcome: identity_conflict, queue: [save w A]}
    - {do: flush}
    - {do: restart}
    - {do: save, record: w, text: B, outcome: identity_conflict, queue: []}
  one-key-with-another-owner:
    - {do: save, record: w, text: A}
    - {do: save, record: w, text: A, user: bob, outcome: identity_conflict, queue: [save w A]}
  one-source-with-other-content:
    - {do: save, record: w, text: A}
    - {do: save, record: v, sourceOf: w, text: B, outcome: identity_conflict, queue: [save w A]}
