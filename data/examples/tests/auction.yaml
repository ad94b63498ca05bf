- name: a bid is announced from 99.5 XLM, with its lot's title
  given:
    - {contract: auction, event: listed, fields: {lot_id: 7, seller: alice, title: A brass sextant, ends_at: "2026-06-08T12:00:00Z"}}
    - {contract: auction, event: bid, fields: {lot_id: 7, bidder: bob, amount: 99.4999999}}
    - {contract: auction, event: bid, fields: {lot_id: 7, bidder: carol, amount: 99.5}}
  expect:
    alerts: [auction/listed, auction/bid]
    messages: [bids 99.5000000 XLM on lot 7, A brass sextant]

- name: a withdrawn lot is not announced
  given:
    - {contract: auction, event: closed, fields: {lot_id: 7, outcome: withdrawn}}
    - {contract: auction, event: closed, fields: {lot_id: 8, outcome: sold, price: 120}}
  expect:
    alerts: [auction/closed]
