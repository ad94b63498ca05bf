- name: each asset has its last price, and one for each day
  given:
    - {contract: exchange-prices, event: update, fields: {update_data: [{asset: BTC, price: 60000}, {asset: ETH, price: 3000}]}}
    - {after: 1d, contract: exchange-prices, event: update, fields: {update_data: [{asset: BTC, price: 61000.5}]}}
  expect:
    tables:
      exchange-prices/latest: [{asset: BTC, price: 61000.5}, {asset: ETH, price: 3000}]
      exchange-prices/daily:
        - {asset: BTC, day: 2026-06-01, price: 60000}
        - {asset: BTC, day: 2026-06-02, price: 61000.5}
        - {asset: ETH, day: 2026-06-01, price: 3000}
