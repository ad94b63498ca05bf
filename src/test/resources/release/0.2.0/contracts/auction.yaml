# It uses every key that goes into a fingerprint.
id: ${AUCTION_CONTRACT_ID}
destinations: {chat: "-1005550001111", topic: 42}
limits: {valueBytes: 4096, topicBytes: 512, textChars: 256}

types:
  xlm: {type: i128, min: 0, decimals: 7, symbol: XLM}
  lot: {type: u64, max: 1000000}

events:
  listed:
    topics: {lot_id: lot, seller: {type: address, kinds: [account, contract]}}
    fields: {title: text, note: "text?"}
    subject: lot_id
    silent: true

  bid:
    topics: {lot_id: lot, bidder: address}
    value: [bare, list, map]
    fields: {amount: xlm}
    subject: lot_id
    template: <b>{{amount}}</b> is bid on lot {{lot_id}}
