rule: A row that keeps failing does not hold up the others, and a server that is down is left alone for longer each time.
playedOnce: [wait-doubles-up-to-five-minutes, three-failing-rows-stop-the-flush]
scenarios:
  wait-doubles-up-to-five-minutes:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 503}], retryIn: [0.5, 1]}
    - {do: flush, replies: [{status: 503}], retryIn: [1, 2]}
    - {do: flush, replies: [{status: 503}], retryIn: [2, 4]}
    - {do: flush, replies: [{status: 503}], retryIn: [4, 8]}
    - {do: flush, replies: [{status: 503}], retryIn: [8, 16]}
    - {do: flush, replies: [{status: 503}], retryIn: [16, 32]}
    - {do: flush, replies: [{status: 503}], retryIn: [32, 64]}
    - {do: flush, replies: [{status: 503}], retryIn: [64, 128]}
    - {do: flush, replies: [{status: 503}], retryIn: [128, 256]}
    - {do: flush, replies: [{status: 503}], retryIn: [150, 300]}
    - {do: flush, replies: [{status: 503}], retryIn: [150, 300]}
  delivery-starts-the-wait-afresh:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 503}]}
    - {do: flush, replies: [{status: 503}]}
    - {do: flush, replies: [ok, {status: 503}], retryIn: [0.5, 1]}
  retry-after-holds-for-all-rows:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 429, retryAfter: 120}], sends: [save w A], retryIn: [120, 120]}
    - {do: flush, replies: [{status: 500, retryAfter: 60}], sends: [save w A again], retryIn: [60, 60]}
    - {do: flush, replies: [{status: 403, retryAfter: 60}], sends: [save w A again], retryIn: [60, 60]}
  retry-after-is-a-day-at-most:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 503, retryAfter: 999999}], retryIn: [86400, 86400]}
  failing-row-has-its-own-wait:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [{status: 500}], sends: [save w A, save v A], stop: transient, retryIn: [0.5, 1]}
    - {do: flush, replies: [{status: 500}], sends: [save w A again], retryIn: [1, 2]}
    - {do: restart, queue: [save w A (failing)]}
    - {do: flush, replies: [{status: 500}], retryIn: [2, 4]}
  failing-row-goes-last:
    - {do: save, record: w, text: A}
    - {do: flush, replies: [{status: 500}]}
    - {do: save, record: v, text: A, queue: [save w A (failing), save v A]}
    - {do: flush, sends: [save v A, save w A again]}
  three-failing-rows-stop-the-flush:
    - {do: save, record: w1, text: A}
    - {do: save, record: w2, text: A}
    - {do: save, record: w3, text: A}
    - {do: save, record: w4, text: A}
    - do: flush
      replies: [{status: 502}, {status: 502}, {status: 502}]
      sends: [save w1 A, save w2 A, save w3 A]
      stop: transient
    - {do: flush, replies: [{status: 502}], sends: [save w4 A], stop: transient, retryIn: [1, 2]}
    - {do: flush, sends: [save w1 A again, save w2 A again, save w3 A again, save w4 A again]}
  delivery-between-failing-rows:
    - {do: save, record: w1, text: A}
    - {do: save, record: w2, text: A}
    - {do: save, record: w3, text: A}
    - {do: save, record: w4, text: A}
    - {do: save, record: w5, text: A}
    - {do: flush, replies: [{status: 500}, {status: 500}, ok, {status: 500}], server: [w3 A at 1, w5 A at 1]}
  row-that-alone-gets-no-reply:
    - {do: save, record: w, text: A}
    - {do: save, record: v, text: A}
    - {do: flush, replies: [unreached]}
    - {do: flush, replies: [unreached], queue: [save w A, save v A]}
    - {do: flush, replies: [unreached], sends: [save w A again], queue: [save w A (failing), save v A]}
    - {do: flush, sends: [save v A, save w A again]}
