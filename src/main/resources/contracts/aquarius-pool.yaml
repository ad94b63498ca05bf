# An Aquarius pool: constant product, stable or concentrated. Its events are those of github.com/AquaToken/soroban-amm.
name: aquarius-pool

types:
  # Each amount is in the token that its event names.
  units: {type: integer, symbol: base units}

events:
  trade:
    topics: {token_in: address, token_out: address, user: address}
    value: list
    fields: {in_amount: units, out_amount: units, fee_amount: units}
    subject: user
    template: |
      🔄 <b>Trade</b> on {{event.contract}} <code>{{event.contractId}}</code>
      In: {{in_amount}} of <code>{{token_in}}</code>
      Out: {{out_amount}} of <code>{{token_out}}</code>
      By <code>{{user}}</code>

  # A stable pool can have more than two tokens.
  deposit_liquidity:
    topics: {token_0: address, token_1: address, token_2: "address?", token_3: "address?"}
    value: list
    fields: {share_amount: units, amount_0: units, amount_1: units, amount_2: "units?", amount_3: "units?"}
    template: |
      ➕ <b>Liquidity added</b> on {{event.contract}} <code>{{event.contractId}}</code>
      {{amount_0}} of <code>{{token_0}}</code>
      {{amount_1}} of <code>{{token_1}}</code>
      {{#token_2}}
      {{amount_2}} of <code>{{token_2}}</code>
      {{/token_2}}
      {{#token_3}}
      {{amount_3}} of <code>{{token_3}}</code>
      {{/token_3}}

  withdraw_liquidity:
    topics: {token_0: address, token_1: address, token_2: "address?", token_3: "address?"}
    value: list
    fields: {share_amount: units, amount_0: units, amount_1: units, amount_2: "units?", amount_3: "units?"}
    template: |
      ➖ <b>Liquidity removed</b> on {{event.contract}} <code>{{event.contractId}}</code>
      {{amount_0}} of <code>{{token_0}}</code>
      {{amount_1}} of <code>{{token_1}}</code>
      {{#token_2}}
      {{amount_2}} of <code>{{token_2}}</code>
      {{/token_2}}
      {{#token_3}}
      {{amount_3}} of <code>{{token_3}}</code>
      {{/token_3}}

  kill_deposit: {template: "⛔ <b>Deposits stopped</b> on {{event.contract}} <code>{{event.contractId}}</code>"}
  unkill_deposit: {template: "✅ <b>Deposits resumed</b> on {{event.contract}} <code>{{event.contractId}}</code>"}
  kill_swap: {template: "⛔ <b>Swaps stopped</b> on {{event.contract}} <code>{{event.contractId}}</code>"}
  unkill_swap: {template: "✅ <b>Swaps resumed</b> on {{event.contract}} <code>{{event.contractId}}</code>"}
  kill_claim: {template: "⛔ <b>Claims stopped</b> on {{event.contract}} <code>{{event.contractId}}</code>"}
  unkill_claim: {template: "✅ <b>Claims resumed</b> on {{event.contract}} <code>{{event.contractId}}</code>"}
  enable_emergency_mode: {template: "🚨 <b>Emergency mode is on</b> on {{event.contract}} <code>{{event.contractId}}</code>"}
  disable_emergency_mode: {template: "✅ <b>Emergency mode is off</b> on {{event.contract}} <code>{{event.contractId}}</code>"}

  commit_upgrade:
    value: bare
    fields: {wasms: {items: bytes}}
    template: |
      🛠 <b>Upgrade planned</b> on {{event.contract}} <code>{{event.contractId}}</code>
      {{#wasms}}
      <code>{{.}}</code>
      {{/wasms}}

  # The rest are only stored.
  apply_upgrade: {value: bare, fields: {wasms: {items: bytes}}, announce: false}
  revert_upgrade: {announce: false}
  kill_gauges_claim: {announce: false}
  unkill_gauges_claim: {announce: false}
  update_reserves: {value: bare, fields: {reserves: {items: units}}, announce: false}
  reserves_sync: {topics: {token: address}, value: list, fields: {old_reserve: units, new_reserve: units}, announce: false}
  set_protocol_fee: {value: list, fields: {fraction: u32}, announce: false}
  claim_protocol_fee: {topics: {token: address}, value: list, fields: {destination: address, amount: units}, announce: false}
  claim_fees:
    topics: {owner: address, token0: address, token1: address}
    value: list
    fields: {amount0: units, amount1: units}
    subject: owner
    announce: false
  claim_reward: {topics: {reward_token: address, user: address}, value: list, fields: {amount: units}, subject: user, announce: false}
  set_rewards_config: {value: list, fields: {expired_at: {type: u64, time: true}, tps: units}, announce: false}
  set_rewards_state: {topics: {user: address}, value: list, fields: {state: bool}, subject: user, announce: false}
  pool_state: {value: list, fields: {sqrt_price_x96: u256, tick: i32, liquidity: i128}, announce: false}
  position_update:
    topics: {user: address}
    value: list
    fields: {tick_lower: i32, tick_upper: i32, liquidity_delta: i128}
    subject: user
    announce: false
  rewards_gauge_add: {value: list, fields: {reward_token: address, gauge: address}, announce: false}
  rewards_gauge_remove: {value: list, fields: {reward_token: address, gauge: address}, announce: false}
  rewards_gauge_kill_claim: {announce: false}
  rewards_gauge_unkill_claim: {announce: false}
  rewards_gauge_schedule_reward:
    topics: {reward_token: address}
    value: list
    fields: {start_at: {type: u64, time: true}, expired_at: {type: u64, time: true}, tps: units}
    announce: false
  rewards_gauge_claim:
    topics: {reward_token: address, user: address}
    value: list
    fields: {amount: units}
    subject: user
    announce: false
  commit_new_fee: {value: list, fields: {new_fee: u32}, announce: false}
  apply_new_fee: {value: list, fields: {new_fee: u32}, announce: false}
  revert_new_parameters: {announce: false}
  ramp_a: {value: list, fields: {future_a: integer, future_a_time: {type: u64, time: true}}, announce: false}
  stop_ramp_a: {value: list, fields: {current_a: integer}, announce: false}
  commit_transfer_ownership: {topics: {role: "text?"}, value: list, fields: {new_address: address}, announce: false}
  apply_transfer_ownership: {topics: {role: "text?"}, value: list, fields: {new_owner: address}, announce: false}
  revert_transfer_ownership: {topics: {role: "text?"}, announce: false}
  set_privileged_addrs:
    value: list
    fields:
      rewards_admin: address
      operations_admin: address
      pause_admin: address
      emergency_pause_admins: {items: address}
      system_fee_admin: "address?"
    announce: false
