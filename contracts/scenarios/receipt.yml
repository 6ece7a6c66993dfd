rule: A row is delivered only by a receipt with its own key, hash, kind and target.
scenarios:
  json-that-is-no-receipt:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{body: "{}"}], stop: transient, queue: [save w A (failing)]}
    - {do: flush, replies: [{body: "null"}], stop: transient, queue: [save w A (failing)]}
    - {do: flush, sends: [save w A again], queue: []}
  login-page:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{body: <html>Sign in to the Wi-Fi</html>}], stop: transient, queue: [save w A]}
    - {do: flush, sends: [save w A again], queue: []}
  another-key:
    - {do: save, record: w, text: A}
    - do: flush
      replies: [{receiptWith: {clientMutationId: 99999999-9999-4999-8999-999999999999}}]
      queue: [save w A (blocked; discard or retry)]
  another-hash:
    - {do: save, record: w, text: A}
    - do: flush
      replies: [{receiptWith: {requestHash: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}]
      queue: [save w A (blocked; discard or retry)]
  another-kind:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{receiptWith: {kind: create_plan}}], queue: [save w A (blocked; discard or retry)]}
  another-source:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{receiptWith: {sourceRef: other}}], queue: [save w A (blocked; discard or retry)]}
  another-record:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - do: flush
      replies: [{receiptWith: {sessionId: 99999999-9999-4999-8999-999999999999}}]
      queue: [edit w A (blocked; discard or retry)]
  no-revision:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{receiptWith: {revision: null}}], queue: [save w A (blocked; discard or retry)]}
  unknown-field-is-ignored:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{receiptWith: {newer: true}}], queue: []}
