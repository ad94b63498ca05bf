- name: a lost peg is announced once an hour
  given:
    - {contract: oracle, event: update, fields: {update_data: [{asset: USDC, price: 0.99}]}}
    - {after: 5m, contract: oracle, event: update, fields: {update_data: [{asset: USDC, price: 0.97}]}}
    - {after: 5m, contract: oracle, event: update, fields: {update_data: [{asset: USDC, price: 0.96}]}}
  expect:
    alerts: [oracle/depeg]

- name: a feed that stops is stale until its next update
  given:
    - {contract: oracle, event: update, fields: {update_data: [{asset: USDC, price: 1}]}}
    - {after: 20m}
    - {contract: oracle, event: update, fields: {update_data: [{asset: USDC, price: 1}]}}
  expect:
    alerts: [oracle/stale]
    resolved: [oracle/stale]
