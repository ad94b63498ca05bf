- name: fees take the keeper under 100 XLM
  balances: {GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6: {native: 100.5}}
  given:
    - {contract: treasury-balances, event: fee, fields: {from: GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6, amount: 0.25}}
    - {contract: treasury-balances, event: fee, fields: {from: GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6, amount: 0.5}}
  expect:
    alerts: [treasury-balances/gas]
    messages: [is down to 99.7500000 XLM]
    tables:
      treasury-balances/fees: [{paid: 0.75}]
