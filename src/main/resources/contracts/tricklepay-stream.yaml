# TricklePay's token streams. Amounts are in base units, since each stream has its own token.
name: tricklepay-stream

types:
  units: {type: i128, min: 0, symbol: base units}
  moment: {type: u64, time: true}

events:
  created:
    topics: {sender: address, recipient: address}
    # The first contract version gave no schedule.
    fields: {id: u64, token: address, total_amount: units, start_time: "moment?", end_time: "moment?", cliff_time: "moment?"}
    subject: id
    template: |
      🌱 <b>New stream</b> <code>#{{id}}</code>
      <b>{{total_amount}}</b> of token <code>{{token}}</code>
      From <code>{{sender}}</code> to <code>{{recipient}}</code>
      {{#end_time}}
      Runs from {{start_time}} to {{end_time}}
      {{/end_time}}

  withdrawn:
    topics: {recipient: address}
    fields: {id: u64, amount: units}
    subject: id
    template: |
      💧 Withdrawal from stream <code>#{{id}}</code>
      <b>{{amount}}</b> by <code>{{recipient}}</code>

  cancelled:
    topics: {sender: address}
    fields: {id: u64, recipient_amount: units, sender_refund: units}
    subject: id
    template: |
      🛑 Stream <code>#{{id}}</code> cancelled by <code>{{sender}}</code>
      Refunded: <b>{{sender_refund}}</b>
      Left for the recipient to withdraw: <b>{{recipient_amount}}</b>

  topped_up:
    topics: {sender: address}
    fields: {stream_id: u64, added_amount: units, new_total_amount: units, new_end_time: moment}
    subject: stream_id
    template: |
      ➕ Stream <code>#{{stream_id}}</code> topped up by <b>{{added_amount}}</b>
      New total: {{new_total_amount}}

  recipient_transferred:
    topics: {old_recipient: address, new_recipient: address}
    fields: {stream_id: u64}
    subject: stream_id
    template: |
      🔀 Stream <code>#{{stream_id}}</code> has a new recipient
      From <code>{{old_recipient}}</code> to <code>{{new_recipient}}</code>
