# A Blend lending pool. Its events are those of pool in github.com/blend-capital/blend-contracts-v2.
name: blend-pool

types:
  # Each amount is in the asset that its event names.
  units: {type: i128, symbol: base units}
  blnd: {type: i128, decimals: 7, symbol: BLND}
  kind: {type: u32, labels: {0: liquidation, 1: bad debt, 2: interest}, otherLabel: type}
  assets: {keys: address, values: units}
  auction: {fields: {bid: assets, lot: assets, block: u32}}

events:
  supply:
    topics: {asset: address, from: address}
    value: list
    fields: {tokens_in: units, b_tokens_minted: units}
    subject: from
    template: |
      ➕ <b>Supplied</b> on {{event.contract}}
      {{tokens_in}} of <code>{{asset}}</code> by <code>{{from}}</code>

  withdraw:
    topics: {asset: address, from: address}
    value: list
    fields: {tokens_out: units, b_tokens_burnt: units}
    subject: from
    template: |
      ➖ <b>Withdrawn</b> on {{event.contract}}
      {{tokens_out}} of <code>{{asset}}</code> by <code>{{from}}</code>

  supply_collateral:
    topics: {asset: address, from: address}
    value: list
    fields: {tokens_in: units, b_tokens_minted: units}
    subject: from
    template: |
      ➕ <b>Collateral supplied</b> on {{event.contract}}
      {{tokens_in}} of <code>{{asset}}</code> by <code>{{from}}</code>

  withdraw_collateral:
    topics: {asset: address, from: address}
    value: list
    fields: {tokens_out: units, b_tokens_burnt: units}
    subject: from
    template: |
      ➖ <b>Collateral withdrawn</b> on {{event.contract}}
      {{tokens_out}} of <code>{{asset}}</code> by <code>{{from}}</code>

  borrow:
    topics: {asset: address, from: address}
    value: list
    fields: {tokens_out: units, d_tokens_minted: units}
    subject: from
    template: |
      🏦 <b>Borrowed</b> on {{event.contract}}
      {{tokens_out}} of <code>{{asset}}</code> by <code>{{from}}</code>

  repay:
    topics: {asset: address, from: address}
    value: list
    fields: {tokens_in: units, d_tokens_burnt: units}
    subject: from
    template: |
      ✅ <b>Repaid</b> on {{event.contract}}
      {{tokens_in}} of <code>{{asset}}</code> by <code>{{from}}</code>

  flash_loan:
    topics: {asset: address, from: address, contract: address}
    value: list
    fields: {tokens_out: units, d_tokens_minted: units}
    subject: from
    template: |
      ⚡ <b>Flash loan</b> on {{event.contract}}
      {{tokens_out}} of <code>{{asset}}</code> by <code>{{from}}</code>

  new_auction:
    topics: {auction_type: kind, user: address}
    value: list
    fields: {percent: u32, auction_data: auction}
    subject: user
    template: |
      🔨 <b>New {{auction_type}} auction</b> on {{event.contract}}
      {{percent}}% of the position of <code>{{user}}</code>

  fill_auction:
    topics: {auction_type: kind, user: address}
    value: list
    fields: {filler: address, fill_percent: i128, filled_auction_data: auction}
    subject: user
    template: |
      🔨 <b>{{fill_percent}}% of the {{auction_type}} auction filled</b> on {{event.contract}}
      Position of <code>{{user}}</code>, by <code>{{filler}}</code>

  bad_debt:
    topics: {user: address, asset: address}
    value: bare
    fields: {d_tokens: units}
    subject: user
    template: |
      🚨 <b>Bad debt</b> on {{event.contract}}
      Debt tokens of <code>{{asset}}</code> from <code>{{user}}</code>: {{d_tokens}}

  defaulted_debt:
    topics: {asset: address}
    value: bare
    fields: {d_tokens_burnt: units}
    template: |
      🚨 <b>Debt defaulted</b> on {{event.contract}}
      Debt tokens of <code>{{asset}}</code> written off: {{d_tokens_burnt}}

  set_status:
    topics: {admin: "address?"}
    value: bare
    fields:
      status:
        type: u32
        labels: {0: active by its admin, 1: active, 2: on ice by its admin, 3: on ice, 4: frozen by its admin, 5: frozen, 6: in setup}
        otherLabel: in status
    template: "🚦 {{event.contract}} is <b>{{status}}</b>"

  set_admin:
    topics: {admin: address}
    value: bare
    fields: {new_admin: address}
    template: |
      🔑 <b>New admin</b> on {{event.contract}}
      From <code>{{admin}}</code> to <code>{{new_admin}}</code>

  queue_set_reserve:
    topics: {admin: address}
    value: list
    fields: {asset: address, metadata: map}
    template: "⚙️ <b>A change to the reserve of</b> <code>{{asset}}</code> is queued on {{event.contract}}"

  # The rest are only stored.
  delete_auction: {topics: {auction_type: kind, user: address}, subject: user, announce: false}
  claim: {topics: {from: address}, value: list, fields: {reserve_token_ids: {items: u32}, amount_claimed: blnd}, subject: from, announce: false}
  update_pool: {topics: {admin: address}, value: list, fields: {backstop_take_rate: u32, max_positions: u32, min_collateral: "i128?"}, announce: false}
  cancel_set_reserve: {topics: {admin: address}, value: bare, fields: {asset: address}, announce: false}
  set_reserve: {value: list, fields: {asset: address, index: u32}, announce: false}
  reserve_emission_update: {value: list, fields: {res_token_id: u32, eps: u64, expiration: {type: u64, time: true}}, announce: false}
  gulp_emissions: {value: bare, fields: {emissions: blnd}, announce: false}
  gulp: {topics: {asset: address}, value: bare, fields: {token_delta: units}, announce: false}
