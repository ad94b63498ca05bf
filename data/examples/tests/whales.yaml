- name: two payments within ten minutes are a drain
  given:
    - {contract: whales, event: transfer, fields: {from: alice, to: bob, amount: 600000}}
    - {after: 5m, contract: whales, event: transfer, fields: {from: alice, to: carol, amount: 600000}}
  expect:
    alerts: [whales/whale, whales/whale, whales/drain]

- name: the same payments a quarter of an hour apart are not
  given:
    - {contract: whales, event: transfer, fields: {from: alice, to: bob, amount: 600000}}
    - {after: 15m, contract: whales, event: transfer, fields: {from: alice, to: carol, amount: 600000}}
  expect:
    alerts: [whales/whale, whales/whale]
