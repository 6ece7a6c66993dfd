rule: A row is sent only with its owner's token, and a doubted token is checked once before the flush stops.
scenarios:
  each-owner-sends-their-own:
    - {do: save, record: w, text: A}
    - {do: sign_in, user: bob}
    - {do: save, record: v, text: B}
    - {do: flush, sends: [save v B for bob], stop: drained, queue: [save w A]}
    - {do: sign_in, user: ann}
    - {do: flush, sends: [save w A], server: [v B at 1 for bob, w A at 1]}
  owner-is-not-signed-in:
    - {do: save, record: w, text: A}
    - {do: sign_in, user: nobody}
    - {do: flush, sends: [], stop: signed_out, retryIn: null}
    - {do: sign_in, user: bob}
    - {do: flush, user: ann, sends: [], stop: signed_out}
    - {do: edit, record: w, text: B, user: ann, outcome: merged_into_create}
  switch-during-a-flush:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{thenSignIn: bob}], sends: [save w A], stop: signed_out, queue: [save v A]}
  fresh-token-is-refused-too:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - do: flush
      replies: [{status: 401}, {status: 401}]
      sends: [save w A, save w A again]
      stop: auth_unavailable
      retryIn: [0.5, 1]
      queue: [save w A, save v A]
  check-finds-another-owner:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 401}], refreshes: [bob], sends: [save w A], stop: signed_out}
  check-is-empty-once:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 401}], refreshes: [nobody], sends: [save w A, save w A again], stop: drained}
  check-is-empty-twice:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 401}], refreshes: [nobody, nobody], sends: [save w A], stop: signed_out}
  check-fails:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 401}], refreshes: [fault], stop: auth_unavailable, queue: [save w A]}
  check-fails-after-a-firewalls-403:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 403}], refreshes: [fault], stop: transient, queue: [save w A (failing)]}
  row-whose-turn-it-was-is-marked:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{thenSignIn: nobody}], stop: signed_out}
    - {do: edit, record: v, text: B, outcome: queued}
  switch-after-the-last-row:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{thenSignIn: bob}], stop: drained, queue: []}
  only-the-second-refusal-sets-the-wait:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 401, retryAfter: 60}], refreshes: [fault], retryIn: [0.5, 1]}
    - {do: flush, replies: [{status: 401}, {status: 401, retryAfter: 60}], retryIn: [60, 60]}
  second-check-finds-another-owner:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 401}], refreshes: [nobody, bob], sends: [save w A], stop: signed_out}
    - {do: flush, replies: [{status: 403}], refreshes: [bob], sends: [save w A again], stop: signed_out}
    - {do: flush, replies: [{status: 401}], refreshes: [nobody, fault], stop: auth_unavailable, queue: [save w A]}
  switch-before-a-rows-second-request:
    - {do: elsewhere, action: save, record: w, text: A}
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{thenSignIn: bob}], sends: [save w A], stop: signed_out, queue: [save w A]}
  plan-is-saved-as-new-only-by-its-owner:
    - {do: elsewhere, action: save, record: p, text: X}
    - {do: elsewhere, action: delete, record: p}
    - {do: edit, record: p, base: 1, text: A}
    - {do: flush}
    - {do: sign_in, user: bob}
    - {do: choose, record: p, user: ann, choice: save_as_new, as: p2, outcome: refused, sends: []}
