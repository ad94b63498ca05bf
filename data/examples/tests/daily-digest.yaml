- name: a day's swaps make one message, when the day is over
  given:
    - {contract: daily-digest, event: swap, fields: {amount_0_in: 1000, amount_1_out: 99}}
    - {after: 6h, contract: daily-digest, event: swap, fields: {amount_0_in: 500, amount_1_out: 49}}
    - {after: 18h}
  expect:
    alerts: [daily-digest/daily]
    messages: [2 events, "Total amount_0_in: 1500.0000000 XLM"]
