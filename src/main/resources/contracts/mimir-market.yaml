# Mimir's prediction market: claims, challenges and payouts.
name: mimir-market
limits: {valueBytes: 16384, topicBytes: 1024, textChars: 2048}

types:
  # Reports give ids as JSON numbers, which are exact up to 2^53-1.
  id: {type: u64, max: 9007199254740991}
  usdc: {type: i128, min: 0, decimals: 7, symbol: USDC}
  holder: {type: address, kinds: [account, contract]}
  winner:
    type: u32
    labels: {0: unresolved, 1: creator, 2: challengers, 3: draw, 4: unresolvable}
    otherLabel: side

lookups:
  claim:
    storage: [Claim, $subject]
    fields: {question: text}
    # An invite-only claim's question can be read on chain, but is not for a channel.
    onlyIf: {market.is_private: false}

events:
  claim_created:
    topics: {claim_id: id, creator: holder}
    fields: {category: text}
    subject: claim_id
    template: |
      🆕 <b>New claim</b> <code>#{{claim_id}}</code>
      {{#claim.question}}
      ❓ {{claim.question}}
      {{/claim.question}}
      Category: {{category}}
      Creator: <code>{{creator}}</code>

  claim_challenged:
    topics: {claim_id: id, challenger: holder}
    fields: {stake: usdc}
    subject: claim_id
    template: |
      ⚔️ Claim <code>#{{claim_id}}</code> challenged
      {{#claim.question}}
      ❓ {{claim.question}}
      {{/claim.question}}
      Stake: <b>{{stake}}</b>
      Challenger: <code>{{challenger}}</code>

  claim_resolved:
    topics: {claim_id: id}
    fields: {winner_side: winner, summary: text, confidence: u32, evidence_hash: bytes}
    subject: claim_id
    template: |
      ⚖️ Claim <code>#{{claim_id}}</code> resolved — winner: <b>{{winner_side}}</b>
      {{#claim.question}}
      ❓ {{claim.question}}
      {{/claim.question}}
      Confidence: {{confidence}}%
      {{#summary}}
      <i>{{summary}}</i>
      {{/summary}}

  claim_cancelled:
    topics: {claim_id: id}
    fields: {refund: "usdc?", parked: "bool?"}
    subject: claim_id
    template: |
      🚫 Claim <code>#{{claim_id}}</code> cancelled
      {{#claim.question}}
      ❓ {{claim.question}}
      {{/claim.question}}
      Stakes are returned.

  market_settled:
    topics: {claim_id: id}
    fields: {total_paid: usdc, total_fees: usdc, owed_to_challengers: usdc, dust: usdc}
    subject: claim_id
    template: |
      🧾 Claim <code>#{{claim_id}}</code> settled
      {{#claim.question}}
      ❓ {{claim.question}}
      {{/claim.question}}
      Paid: <b>{{total_paid}}</b>
      Fees: {{total_fees}}
      Owed to challengers: {{owed_to_challengers}}

  challenger_paid:
    topics: {claim_id: id, challenger: holder}
    fields: {stake: usdc, gross: usdc, fee: usdc, net: usdc}
    subject: claim_id
    template: |
      💸 Challenger paid on claim <code>#{{claim_id}}</code>
      {{#claim.question}}
      ❓ {{claim.question}}
      {{/claim.question}}
      Challenger: <code>{{challenger}}</code>
      Stake: {{stake}}
      Net: <b>{{net}}</b> (gross {{gross}}, fee {{fee}})

  fee_claimed:
    topics: {recipient: holder}
    fields: {amount: usdc}
    template: |
      🏦 Fees claimed: <b>{{amount}}</b>
      Recipient: <code>{{recipient}}</code>

  withdrawal:
    topics: {to: holder}
    fields: {amount: usdc}
    template: |
      📤 Withdrawal: <b>{{amount}}</b>
      Recipient: <code>{{to}}</code>

  withdrawal_pending:
    topics: {to: holder}
    fields: {amount: usdc}
    template: |
      ⏳ Payout held back: <b>{{amount}}</b>
      <code>{{to}}</code> can collect it.

  # Administration: stored, never announced.
  oracle_changed: {announce: false}
  ownership_transferred: {announce: false}
  fee_policy_updated: {announce: false}
  fee_policy_queued: {announce: false}
  fee_policy_cancelled: {announce: false}
  fee_policy_snapshotted: {announce: false}
  fee_accrued:
    topics: {claim_id: id, recipient: holder}
    fields: {amount: usdc, is_agent_owner_fee: "bool?"}
    announce: false
  agent_attributed: {announce: false}
