rule: A store sends only to the first server that it met, until it adopts another. A server that is too old gets nothing.
scenarios:
  saves-wait-for-their-own-server:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: backup, of: server}
    - {do: replace_server}
    - {do: flush, stop: other_server, retryIn: null, queue: []}
    - {do: save, record: v, text: B}
    - {do: flush, stop: other_server, queue: [save v B], server: []}
    - {do: restore, of: server}
    - {do: flush, stop: drained, queue: [], server: [v B at 1, w A at 1]}
  each-write-names-the-server:
    - {do: flush}
    - {do: replace_server}
    - {do: save, record: w, text: A}
    - {do: flush, stop: other_server, queue: [save w A], server: []}
  adopted-server-gets-every-record:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: edit, record: w, text: B}
    - {do: replace_server}
    - {do: adopt, checks: unreached, outcome: refused}
    - {do: flush, stop: other_server}
    - {do: adopt, outcome: done}
    - {do: flush, stop: drained, queue: [], server: [w B at 2]}
  server-before-migration-5:
    - {do: save, record: w, text: A}
    - {do: flush, checks: {status: 400, code: LG422}, sends: [], stop: upgrade_required, queue: [save w A]}
    - {do: flush, sends: [save w A], queue: []}
  failed-check-parks-nothing:
    - {do: save, record: w, text: A}
    - {do: flush, checks: {status: 403, code: "42501"}, sends: [], stop: transient, queue: [save w A]}
    - {do: flush, checks: {body: "{}"}, sends: [], stop: transient, queue: [save w A]}
    - {do: flush, sends: [save w A], queue: []}
  server-is-that-of-all-owners:
    - {do: flush}
    - {do: replace_server}
    - {do: sign_in, user: bob}
    - {do: save, record: w, text: A}
    - {do: flush, stop: other_server, server: []}
    - {do: adopt, outcome: done}
    - {do: sign_in, user: ann}
    - {do: save, record: v, text: B}
    - {do: flush, server: [v B at 1]}
  no-other-call-goes-to-another-server:
    - {each: [p, p2], repeat: [{do: elsewhere, action: save, record: $, text: X}]}
    - {do: elsewhere, action: delete, record: p}
    - {do: edit, record: p, base: 1, text: A}
    - {do: flush}
    - {do: replace_server}
    - {do: choose, record: p, choice: save_as_new, as: p3, outcome: refused, server: []}
    - {do: import, form: unhashed, action: edit, record: p2, text: B}
    - {do: flush, stop: other_server, queue: [edit p A (gone; discard or save_as_new), edit p2 B]}
