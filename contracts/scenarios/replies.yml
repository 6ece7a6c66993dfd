rule: A failure means what the reply table says. A row is parked only if the reply is about that row.
scenarios:
  any-401:
    - {do: save, record: w1, text: A}
    - {do: flush, replies: [{status: 401}], sends: [save w1 A, save w1 A again], queue: []}
    - {do: save, record: w2, text: A}
    - {do: flush, replies: [{status: 401, code: PGRST303}], sends: [save w2 A, save w2 A again], queue: []}
    - {do: save, record: w3, text: A}
    - {do: flush, replies: [{status: 401, code: "42501"}], sends: [save w3 A, save w3 A again], queue: []}
    - {do: save, record: w4, text: A}
    - {do: flush, replies: [{status: 401, code: LG422}], sends: [save w4 A, save w4 A again], queue: []}
  database-doubts-the-caller:
    - {do: save, record: w1, text: A}
    - {do: flush, replies: [{status: 403, code: "28000"}], sends: [save w1 A, save w1 A again], queue: []}
    - {do: save, record: w2, text: A}
    - {do: flush, replies: [{code: "28P01"}], sends: [save w2 A, save w2 A again], queue: []}
    - {do: save, record: w3, text: A}
    - {do: flush, replies: [{code: PT401}], sends: [save w3 A, save w3 A again], queue: []}
  not-allowed:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 403, code: "42501"}], stop: drained, queue: [save w A (blocked; discard or retry)]}
    - {do: choose, record: w, choice: retry}
    - {do: flush, replies: [{code: "42501"}], queue: [save w A (blocked; discard or retry)]}
  gone:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 400, code: LG404}], stop: drained, queue: [save w A (gone; discard or save_as_new)]}
  refused-by-the-servers-checks:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 400, code: LG422}], stop: drained, queue: [save w A (rejected; discard or retry)]}
    - {do: choose, record: w, choice: retry}
    - {do: flush, replies: [{code: LG422}], queue: [save w A (rejected; discard or retry)]}
  key-of-an-edit-was-used:
    - {do: elsewhere, action: save, record: w, text: X}
    - {do: edit, record: w, base: 1, text: A}
    - {do: flush, replies: [{status: 400, code: LG001}], queue: [edit w A (rejected; discard or retry)]}
  bad-data:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 400, code: "22P02"}], stop: drained, queue: [save w A (rejected; discard or retry)]}
    - {do: choose, record: w, choice: retry}
    - {do: flush, replies: [{status: 400, code: "22003"}], queue: [save w A (rejected; discard or retry)]}
    - {do: choose, record: w, choice: retry}
    - {do: flush, replies: [{status: 400, code: "23514"}], queue: [save w A (rejected; discard or retry)]}
    - {do: choose, record: w, choice: retry}
    - {do: flush, replies: [{status: 400, code: PGRST102}], queue: [save w A (rejected; discard or retry)]}
    - {do: choose, record: w, choice: retry}
    - {do: flush, replies: [{status: 409, code: "23505"}], queue: [save w A (rejected; discard or retry)]}
  too-large:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 413}], stop: drained, queue: [save w A (rejected; discard or retry)]}
    - {do: choose, record: w, choice: retry}
    - {do: flush, replies: [{status: 413, code: PT413}], queue: [save w A (rejected; discard or retry)]}
  retired-function:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 400, code: LG426}], stop: upgrade_required, retryIn: null, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  unknown-function:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 404, code: PGRST202}], stop: upgrade_required, queue: [save w A, save v A]}
    - {do: flush, replies: [{code: "42883"}], stop: upgrade_required, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  rate-limit:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 429, code: PT429}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, replies: [{status: 429}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  quota:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 402, code: PT402}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, replies: [{status: 402}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  unavailable:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 503, code: PT503}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, replies: [{status: 503, code: XX000}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  no-database:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 504, code: PGRST003}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, replies: [{code: "08006"}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  read-only-or-full:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 405, code: "25006"}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, replies: [{code: "53100"}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  busy:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 500, code: "55P03"}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, replies: [{code: "40001"}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  stopping-or-broken:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 500, code: "57P01"}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, replies: [{status: 500, code: "58030"}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  being-changed:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 404, code: "42P01"}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, replies: [{status: 400, code: "42P05"}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  redirect-to-a-login:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 302}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, replies: [{status: 511}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  other-redirects:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 301}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, replies: [{status: 303}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  redirects-that-keep-the-method:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 307}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, replies: [{status: 308}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  lost-race:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 400, code: LG409}], stop: transient, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  no-reply:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [unreached], stop: transient, queue: [save w A, save v A]}
    - {do: flush, replies: [lost], stop: transient, queue: [save w A, save v A]}
    - {do: flush, sends: [save w A again, save v A], queue: []}
  forbidden-once:
    - {do: save, record: w1, text: A}
    - {do: flush, replies: [{status: 403}], sends: [save w1 A, save w1 A again], queue: []}
  forbidden-twice:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 403}, {status: 403}], stop: transient, queue: [save w A (failing)]}
    - {do: flush, sends: [save w A again], stop: drained, queue: []}
  bare-500:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 500}], stop: transient, queue: [save w A (failing)]}
    - {do: flush, sends: [save w A again], stop: drained, queue: []}
  internal-error:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 500, code: XX000}], stop: transient, queue: [save w A (failing)]}
    - {do: flush, sends: [save w A again], stop: drained, queue: []}
  statement-timeout:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 500, code: "57014"}], stop: transient, queue: [save w A (failing)]}
    - {do: flush, sends: [save w A again], stop: drained, queue: []}
  unknown-code:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 400, code: ZZ999}], stop: transient, queue: [save w A (failing)]}
    - {do: flush, sends: [save w A again], stop: drained, queue: []}
  bad-gateway:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 502}], stop: transient, queue: [save w A (failing)]}
    - {do: flush, sends: [save w A again], stop: drained, queue: []}
  lost-receipt-that-was-not-named:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 400, code: LG410}], sends: [save w A], stop: transient, queue: [save w A, save v A]}
  database-doubts-the-caller-twice:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 403, code: "28000"}, {code: PT401}], stop: auth_unavailable, queue: [save w A]}
  refused-token-twice:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 401}, {status: 401}], stop: auth_unavailable, queue: [save w A]}
  code-comes-before-a-status:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 413, code: LG426}], stop: upgrade_required, queue: [save w A]}
    - {do: flush, replies: [{status: 503, code: LG422, retryAfter: 60}], stop: drained, queue: [save w A (rejected; discard or retry)]}
  another-server:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 400, code: LG412}], sends: [save w A], stop: other_server, retryIn: null, queue: [save w A, save v A]}
  outage-is-no-restore:
    - {do: save, record: w, text: A}
    - {do: flush}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{code: PT503}], sends: [save v A], queue: [save v A]}
    - {do: flush, replies: [{code: "57P03"}], sends: [save v A again]}
    - {do: flush, replies: [{status: 503}], sends: [save v A again]}
    - {do: flush, replies: [{status: 302}], sends: [save v A again]}
    - {do: flush, sends: [save v A again], queue: []}
