- name: a customer's deposit is announced and added up, and a stranger's is not
  lists: {customers: [alice]}
  balances: {GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6: {native: 5000}}
  given:
    - {contract: deposits, event: transfer, fields: {to: alice, amount: 250}}
    - {contract: deposits, event: transfer, fields: {to: alice, amount: 50.5}}
    - {contract: deposits, event: transfer, fields: {to: bob, amount: 900}}
  expect:
    alerts: [deposits/deposit, deposits/deposit]
    tables:
      deposits/received: [{customer: alice, asset: native, total: 300.5, deposits: 2}]

- name: the hot wallet pages when it runs low, and a top-up resolves that
  balances: {GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6: {native: 5000}}
  given:
    - {contract: deposits, event: transfer, fields: {from: GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6, amount: 4200}}
    - {contract: deposits, event: transfer, fields: {to: GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6, amount: 3000}}
  expect:
    alerts: [deposits/low]
    resolved: [deposits/low]
    messages: [The hot wallet is down to 800.0000000 XLM]
