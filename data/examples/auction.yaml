# A contract of your own, with every part of the format. Copy it into data/contracts and change it.
name: auction
id: ${AUCTION_CONTRACT_ID}

destinations:
  - chat: "-1001234567890"
    topic: 42
  - webhook: https://example.com/hooks/auction
    secret: ${WEBHOOK_SECRET}
  - route: archive

types:
  xlm: {type: i128, decimals: 7, symbol: XLM}
  outcome: {type: u32, labels: {0: unsold, 1: sold, 2: withdrawn}}

lookups:
  listing: {event: listed}
  lot:
    storage: [Lot, $subject]
    fields: {reserve: xlm}
    onlyIf: {sealed: false}

events:
  listed:
    topics: {lot_id: u64, seller: address}
    fields: {title: text, ends_at: timepoint, note: "text?"}
    subject: lot_id
    silent: true

  bid:
    topics: {lot_id: u64, bidder: address}
    value: bare
    fields: {amount: xlm}
    subject: lot_id
    when:
      amount: {atLeast: 99.5}
    template: |
      🔨 <a href="{{bidder.url}}">{{bidder}}</a> bids <b>{{amount}}</b> on lot {{lot_id}}
      {{#listing.title}}
      <i>{{listing.title}}</i>
      {{/listing.title}}
      {{#lot.reserve}}
      Reserve: {{lot.reserve}}
      {{/lot.reserve}}

  closed:
    topics: {lot_id: u64}
    fields: {outcome: outcome, price: "xlm?"}
    subject: lot_id
    when:
      outcome: [sold, unsold]
