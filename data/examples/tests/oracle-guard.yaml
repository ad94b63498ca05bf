- name: a jump of a fifth is announced, for that asset alone
  given:
    - {contract: oracle-guard, event: update, fields: {update_data: [{asset: BTC, price: 60000}, {asset: ETH, price: 3000}]}}
    - {after: 5m, contract: oracle-guard, event: update, fields: {update_data: [{asset: BTC, price: 71999}, {asset: ETH, price: 2400}]}}
  expect:
    alerts: [oracle-guard/jump]
    messages: [ETH moved -20%]
