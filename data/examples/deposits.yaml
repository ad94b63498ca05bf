# An exchange's deposits. Its back end adds each customer's address with PUT /lists/customers/ADDRESS.
# The hot wallet is made up.
lists:
  customers: managed
  hot: [GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6]
wallets: [customers, hot]
balances: [native]

tables:
  received:
    - event: [transfer, mint]
      when: {direction: in, verified: true}
      key: {customer: to, asset: asset}
      add: {total: amount}
      count: deposits

alerts:
  deposit:
    events: [transfer, mint]
    when: {direction: [in, internal], not: {to: {in: hot}}}
    destinations: {webhook: "${DEPOSITS_URL}"}
  low:
    table: balances
    when: {wallet: {in: hot}, asset: native, balance: {below: 1000}}
    severity: critical
    template: "The hot wallet is down to {{balance}}"
    destinations: {pagerduty: "${PAGERDUTY_KEY}"}
