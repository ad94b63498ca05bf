- name: two payments within an hour are an outflow
  given:
    - {contract: treasury, event: transfer, fields: {from: &ops GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6, amount: 30000}}
    - {after: 30m, contract: treasury, event: transfer, fields: {from: *ops, amount: 20000}}
  expect:
    alerts: [treasury/large, treasury/large, treasury/outflow]

- name: each asset has a sum of its own
  given:
    - {contract: treasury, event: transfer, fields: {from: *ops, amount: 30000}}
    - contract: treasury
      event: transfer
      fields: {from: *ops, amount: 20000, asset: "USDC:GA5ZSEJYB37JRC5AVCIA5MOP4RHTM335X2KGX3IHOJAPP5RE34K4KZVN"}
  expect:
    alerts: [treasury/large, treasury/large]

- name: a token that nobody has vouched for sets off nothing
  given:
    - {contract: treasury, event: transfer, fields: {to: *ops, amount: 1000000, asset: fake-usdc}}
  expect:
    alerts: []
