# TricklePay's token streams. Each stream has its own token, so only messages show its decimals. Conditions and tables count in base units.
name: tricklepay-stream

types:
  units: {type: i128, min: 0, symbol: base units}
  streamed: {type: units, shownIn: stream_entry.token}
  moment: {type: u64, time: true}

lookups:
  # Only `created` names the token, and the relay may not have stored that event.
  stream_entry: {storage: [Stream, $subject], fields: {token: address}}

events:
  created:
    topics: {sender: address, recipient: address}
    # The first contract version gave no schedule.
    fields: {id: u64, token: address, total_amount: {type: units, shownIn: token}, start_time: "moment?", end_time: "moment?", cliff_time: "moment?"}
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
    fields: {id: u64, amount: streamed}
    subject: id
    template: |
      💧 Withdrawal from stream <code>#{{id}}</code>
      <b>{{amount}}</b> by <code>{{recipient}}</code>

  cancelled:
    topics: {sender: address}
    fields: {id: u64, recipient_amount: streamed, sender_refund: streamed}
    subject: id
    template: |
      🛑 Stream <code>#{{id}}</code> cancelled by <code>{{sender}}</code>
      Refunded: <b>{{sender_refund}}</b>
      Left for the recipient to withdraw: <b>{{recipient_amount}}</b>

  topped_up:
    topics: {sender: address}
    fields: {stream_id: u64, added_amount: streamed, new_total_amount: streamed, new_end_time: moment}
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
