# What a file with `wallets` starts from. Its events and their fields are fixed, so only their words are here.
events:
  transfer:
    template: |
      {{#direction.in}}📥 Received{{/direction.in}}{{#direction.out}}📤 Sent{{/direction.out}}{{#direction.internal}}🔁 Moved{{/direction.internal}} <b>{{amount}}</b>{{^amount}}an NFT or an unreadable amount{{/amount}} on {{event.contract}}
      From <code>{{from}}</code> to <code>{{to}}</code>
      {{#to_muxed_id}}
      Memo: <code>{{to_muxed_id}}</code>
      {{/to_muxed_id}}

  mint:
    template: |
      📥 Received <b>{{amount}}</b>{{^amount}}an NFT or an unreadable amount{{/amount}} on {{event.contract}}
      Minted to <code>{{to}}</code>
      {{#to_muxed_id}}
      Memo: <code>{{to_muxed_id}}</code>
      {{/to_muxed_id}}

  burn:
    template: |
      📤 Sent <b>{{amount}}</b>{{^amount}}an NFT or an unreadable amount{{/amount}} on {{event.contract}}
      Burned from <code>{{from}}</code>

  clawback:
    template: |
      ⚠️ Lost <b>{{amount}}</b>{{^amount}}an NFT or an unreadable amount{{/amount}} on {{event.contract}}
      Clawed back from <code>{{from}}</code>

  fee:
    announce: false
    template: |
      ⛽ Fee of <b>{{amount}}</b> on {{event.contract}}
      Paid by <code>{{from}}</code>
