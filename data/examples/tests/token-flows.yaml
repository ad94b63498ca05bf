- name: each holder has what came in less what went out, and each day its volume
  given:
    - {contract: token-flows, event: mint, fields: {to: alice, amount: 100}}
    - {contract: token-flows, event: transfer, fields: {from: alice, to: bob, amount: 30}}
    - {contract: token-flows, event: transfer, fields: {from: alice, to: bob, amount: 12.5}}
    - {contract: token-flows, event: burn, fields: {from: bob, amount: 2}}
  expect:
    tables:
      token-flows/holders: [{holder: alice, balance: 57.5, sent: 2}, {holder: bob, balance: 40.5, received: 2}]
      token-flows/daily: [{day: 2026-06-01, volume: 42.5, transfers: 2, largest: 30}]
