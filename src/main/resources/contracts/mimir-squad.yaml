# Mimir's squad markets: two-sided pools.
name: mimir-squad
limits: {valueBytes: 16384, topicBytes: 1024, textChars: 2048}

types:
  # Reports give ids and deadlines as JSON numbers, which are exact up to 2^53-1.
  id: {type: u64, max: 9007199254740991}
  moment: {type: id, time: true}
  usdc: {type: i128, min: 0, decimals: 7, symbol: USDC}
  holder: {type: address, kinds: [account, contract]}
  side: {type: u32, labels: {1: Side A, 2: Side B}, otherLabel: side}
  result: {type: u32, labels: {0: pending, 1: Side A, 2: Side B, 3: cancelled}, otherLabel: side}

lookups:
  # The stored market has no question; only its opening event does.
  market: {event: market_created}

events:
  market_created:
    topics: {market_id: id, captain: holder}
    fields: {deadline: moment, fee_bps: u32, question: text}
    subject: market_id
    template: |
      🏁 <b>New squad market</b> <code>#{{market_id}}</code>
      {{#question}}
      {{question}}
      {{/question}}
      Captain: <code>{{captain}}</code>
      Fee: {{fee_bps}} bps
      Deadline: {{deadline.iso}}

  deposited:
    topics: {market_id: id, side: side, participant: holder}
    fields: {amount: usdc, shares: usdc}
    subject: market_id
    template: |
      📥 Deposit in squad market <code>#{{market_id}}</code>
      {{#market.question}}
      ❓ {{market.question}}
      {{/market.question}}
      <b>{{amount}}</b> on {{side}}
      Participant: <code>{{participant}}</code>

  withdrawn:
    topics: {market_id: id, side: side, participant: holder}
    fields: {amount: usdc}
    subject: market_id
    template: |
      ↩️ Withdrawal from squad market <code>#{{market_id}}</code>
      {{#market.question}}
      ❓ {{market.question}}
      {{/market.question}}
      <b>{{amount}}</b> from {{side}}
      Participant: <code>{{participant}}</code>

  resolved:
    topics: {market_id: id}
    fields: {result: result, pool_a: usdc, pool_b: usdc}
    subject: market_id
    template: |
      🏆 Squad market <code>#{{market_id}}</code> resolved — result: <b>{{result}}</b>
      {{#market.question}}
      ❓ {{market.question}}
      {{/market.question}}
      Pool A: {{pool_a}}
      Pool B: {{pool_b}}

  claimed:
    topics: {market_id: id, participant: holder}
    fields: {gross: usdc, fee: usdc, net: usdc}
    subject: market_id
    template: |
      💰 Payout from squad market <code>#{{market_id}}</code>
      {{#market.question}}
      ❓ {{market.question}}
      {{/market.question}}
      Participant: <code>{{participant}}</code>
      Net: <b>{{net}}</b> (gross {{gross}}, fee {{fee}})

  market_cancelled:
    topics: {market_id: id, captain: holder}
    fields: {pool_a: usdc, pool_b: usdc}
    subject: market_id
    template: |
      🚫 Squad market <code>#{{market_id}}</code> cancelled
      {{#market.question}}
      ❓ {{market.question}}
      {{/market.question}}
      <b>Every depositor can claim a refund.</b>
      Pool A: {{pool_a}}
      Pool B: {{pool_b}}
      Captain: <code>{{captain}}</code>

  # The oracle gave no result in time. No `resolved` follows.
  market_resolution_expired:
    topics: {market_id: id}
    fields: {deadline: moment, expired_at: moment, pool_a: usdc, pool_b: usdc}
    subject: market_id
    template: |
      ⌛ Squad market <code>#{{market_id}}</code> expired without a result
      {{#market.question}}
      ❓ {{market.question}}
      {{/market.question}}
      <b>Every depositor can claim a refund.</b>
      Pool A: {{pool_a}}
      Pool B: {{pool_b}}
      Deadline: {{deadline.iso}}
      Expired: {{expired_at.iso}}

  payout_parked:
    topics: {market_id: id, side: side, participant: holder}
    fields: {amount: usdc}
    subject: market_id
    template: |
      ⏳ Payout from squad market <code>#{{market_id}}</code> could not be delivered
      {{#market.question}}
      ❓ {{market.question}}
      {{/market.question}}
      <b>{{amount}}</b> for {{side}} is waiting: <code>{{participant}}</code> can claim it.

  fees_claimed:
    topics: {recipient: holder}
    fields: {amount: usdc}
    template: |
      🏦 Fees claimed from mimir-squad: <b>{{amount}}</b>
      Recipient: <code>{{recipient}}</code>
