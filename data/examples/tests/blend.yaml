# Alice pledges 10,000 XLM and borrows 500 USDC. At $0.10 that is 750 of collateral against 555.56 of debt.
- name: a fall of the collateral's price brings a position near liquidation
  tokens: {XLM: {decimals: 7}, USDC: {decimals: 7}}
  given:
    - {contract: exchange-prices, event: update, fields: {update_data: [{asset: USDC, price: 1}, {asset: XLM, price: 0.1}]}}
    - {contract: blend, event: storage.settings, fields: {asset: USDC, index: 0, decimals: 7, c_factor: 0.9, l_factor: 0.9}}
    - {contract: blend, event: storage.settings, fields: {asset: XLM, index: 1, decimals: 7, c_factor: 0.75, l_factor: 0.75}}
    - {contract: blend, event: storage.reserves, fields: {asset: USDC, b_rate: 1, d_rate: 1, b_supply: 1000, d_supply: 500}}
    - {contract: blend, event: storage.reserves, fields: {asset: XLM, b_rate: 1, d_rate: 1, b_supply: 1000, d_supply: 0}}
    - contract: blend
      event: storage.positions
      fields: {owner: alice, collateral: {1: 100_000_000_000}, liabilities: {0: 5_000_000_000}}
    - {contract: exchange-prices, event: update, fields: {update_data: [{asset: XLM, price: 0.08}]}}
  expect:
    alerts: [blend/risky]
    messages: [health factor of 1.08]
    tables:
      blend/health: [{owner: alice, factor: 1.08}]

- name: a reserve that is 96% lent out is drained, until some is repaid
  given:
    - {contract: blend, event: storage.reserves, fields: {asset: USDC, b_rate: 1, d_rate: 1, b_supply: 1000, d_supply: 960}}
    - {contract: blend, event: storage.reserves, fields: {asset: USDC, b_rate: 1, d_rate: 1, b_supply: 1000, d_supply: 800}}
  expect:
    alerts: [blend/drained]
    resolved: [blend/drained]
    tables:
      blend/reserves: [{asset: USDC, utilisation: 80}]
