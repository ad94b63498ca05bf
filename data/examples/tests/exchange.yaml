- name: a pair gets its price, candle, value and volume, and a move of 6% is announced
  tokens: {XLM: {decimals: 7}, USDC: {decimals: 6}}
  given:
    - {contract: exchange-prices, event: update, fields: {update_data: [{asset: USDC, price: 1}, {asset: XLM, price: 0.1}]}}
    - {contract: soroswap-factory, event: new_pair, fields: {pair: pool, token_0: XLM, token_1: USDC}}
    - {contract: exchange, event: sync, fields: {new_reserve_0: 1000, new_reserve_1: 100}}
    - {contract: exchange, event: swap, fields: {amount_0_out: 30, amount_1_in: 3}}
    - {after: 1m, contract: exchange, event: sync, fields: {new_reserve_0: 1000, new_reserve_1: 106}}
  expect:
    alerts: [exchange/move]
    messages: ["moved 6%, from 0.1000000 to 0.1060000"]
    tables:
      exchange/candles: [{pair: pool, open: 0.1, high: 0.106, low: 0.1, close: 0.106}]
      exchange/markets: [{pair: pool, symbol_0: XLM, symbol_1: USDC, price: 0.106, tvl: 206}]
      exchange/daily: [{pair: pool, day: 2026-06-01, swaps: 1, usd: 3}]
