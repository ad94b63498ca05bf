# A Blend version 2 pool: its positions and reserves from storage, its utilisation, and the positions that are near liquidation.
# It takes its prices from exchange-prices.yaml. Point that file at the feed which the pool's own oracle follows.
extends: blend-pool
id: ${BLEND_POOL_ID}
# Positions and reserves cannot be listed, so give the ledger in which the pool was made.
startLedger: ${BLEND_START_LEDGER}
destinations: {chat: "@blend_risk"}

types:
  rate: {type: i128, decimals: 12}
  factor: {type: u32, decimals: 7}
  # By the index of a reserve.
  shares: {keys: u32, values: i128}

storage:
  positions:
    persistent: [Positions, {owner: address}]
    fields: {collateral: shares, liabilities: shares, supply: shares}
    subject: owner
  settings:
    persistent: [ResConfig, {asset: address}]
    fields: {index: u32, decimals: u32, c_factor: factor, l_factor: factor}
  reserves:
    persistent: [ResData, {asset: address}]
    fields: {b_rate: rate, d_rate: rate, b_supply: i128, d_supply: i128}
    computed:
      utilisation: {formula: "min(100, 100 * d_supply * d_rate / (b_supply * b_rate))", decimals: 2, symbol: "%"}

tables:
  # A row for each entry of a position's map. The first rule takes out the entries that it had before.
  pledged:
    - {event: storage.positions, each: previous.collateral, key: {owner: owner, reserve: each.key}, delete: true}
    - {event: storage.positions, each: collateral, key: {owner: owner, reserve: each.key}, last: {shares: each.value}}
  owed:
    - {event: storage.positions, each: previous.liabilities, key: {owner: owner, reserve: each.key}, delete: true}
    - {event: storage.positions, each: liabilities, key: {owner: owner, reserve: each.key}, last: {shares: each.value}}

  # Under 1, a position can be liquidated. Interest counts as of each reserve's last change.
  # A position with an asset whose price is unknown has no factor, rather than a wrong one.
  health:
    key: [owner]
    uses: [exchange-prices]
    sql: |
      with worth as (
        select s."index" as reserve,
          r.b_rate / 1e12 * s.c_factor / 1e7 * p.price / 1e14 / power(10.0, s.decimals) as as_collateral,
          r.d_rate / 1e12 * 1e7 / nullif(s.l_factor, 0) * p.price / 1e14 / power(10.0, s.decimals) as as_debt
        from blend_settings s
        join blend_reserves r on r.asset = s.asset
        join exchange_prices_latest p on p.asset = s.asset),
      parts as (
        select owner, shares * as_collateral as collateral, 0 as debt from blend_pledged left join worth using (reserve)
        union all
        select owner, 0, shares * as_debt from blend_owed left join worth using (reserve))
      select owner, case when count(collateral + debt) = count(*) then round(sum(collateral) / nullif(sum(debt), 0), 4) end as factor
      from parts
      where owner in (select owner from blend_owed)
      group by owner

alerts:
  risky:
    table: health
    when: {factor: {below: 1.1}}
    template: "⚠️ <code>{{owner}}</code> is near liquidation on {{event.contract}}, with a health factor of {{factor}}"
  drained: {table: reserves, when: {utilisation: {atLeast: 95}}}
