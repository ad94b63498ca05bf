# An exchange: each Soroswap pair's price, symbols and TVL, its candles, its daily volume in dollars, and an alert on a move of 5%.
# Copy soroswap-factory.yaml and exchange-prices.yaml with it.
extends: soroswap-pair
discover: {contract: soroswap-factory, event: new_pair, field: pair, keep: [token_0, token_1]}
destinations: {chat: "@prices"}

types:
  token0: {token: token_0}
  token1: {token: token_1}

events:
  sync:
    computed:
      # Of the first token, in the second.
      price: {formula: new_reserve_1 / new_reserve_0, decimals: 7}
  swap:
    computed:
      # In the first token, with the same decimals for every pair.
      volume: {formula: amount_0_in + amount_0_out, decimals: 7}

tables:
  reserves:
    - event: sync
      key: {pair: event.contractId}
      last: {token_0: token_0, token_1: token_1, reserve_0: new_reserve_0, reserve_1: new_reserve_1, price: price}

  candles:
    - event: sync
      key: {pair: event.contractId, at: event.5m}
      first: {open: price}
      max: {high: price}
      min: {low: price}
      last: {close: price}

  volumes:
    - {event: swap, key: {pair: event.contractId, day: event.day}, add: {volume: volume}, count: swaps, last: {token: token_0}}

  # A pool holds equal values of its two tokens, so the oracle need know only one of them.
  markets:
    key: [pair]
    uses: [exchange-prices]
    sql: |
      with sides as (
        select r.pair, t0.symbol as symbol_0, t1.symbol as symbol_1, r.price / 1e7 as price,
          r.reserve_0 / power(10.0, t0.decimals) * p0.price / 1e14 as usd_0,
          r.reserve_1 / power(10.0, t1.decimals) * p1.price / 1e14 as usd_1
        from exchange_reserves r
        left join relay_tokens t0 on t0.address = r.token_0
        left join relay_tokens t1 on t1.address = r.token_1
        left join exchange_prices_latest p0 on p0.asset = r.token_0
        left join exchange_prices_latest p1 on p1.asset = r.token_1)
      select pair, symbol_0, symbol_1, price, round(coalesce(usd_0 + usd_1, 2 * usd_0, 2 * usd_1), 2) as tvl from sides

  # The last 90 days, since a query gives at most 100,000 rows. At the day's last price of the first token. A day on which the oracle had none has no dollar figure.
  daily:
    key: [pair, day]
    uses: [exchange-prices]
    sql: |
      select v.pair, v.day, v.swaps, round(nullif(v.volume, 0) / 1e7 * p.price / 1e14, 2) as usd
      from exchange_volumes v
      left join exchange_prices_daily p on p.asset = v.token and p.day = v.day
      where v.day in (select distinct day from exchange_volumes order by day desc limit 90)

alerts:
  move:
    events: sync
    over: {window: 10m, by: event.contractId, change: {price: {atLeast: 5%}}}
    template: "📊 The price of <code>{{event.contractId}}</code> moved {{alert.percent}}%, from {{alert.from}} to {{alert.to}}"
