- name: a transfer is announced from 10,000 USDC
  given:
    - {contract: usdc, event: transfer, fields: {from: alice, to: bob, amount: 9999.9999999}}
    - {contract: usdc, event: transfer, fields: {from: alice, to: bob, amount: 10000}}
  expect:
    alerts: [usdc/transfer]
    messages: [10000.0000000 USDC transferred]
