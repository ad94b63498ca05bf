- name: a token belongs to whoever got it last, and a burnt one to nobody
  given:
    - {contract: nft-owners, event: mint, fields: {to: alice, token_id: 1}}
    - {contract: nft-owners, event: mint, fields: {to: alice, token_id: 2}}
    - {after: 1h, contract: nft-owners, event: transfer, fields: {from: alice, to: bob, token_id: 1}}
    - {contract: nft-owners, event: burn, fields: {from: alice, token_id: 2}}
  expect:
    tables:
      nft-owners/owners: [{token: 1, owner: bob, since: "2026-06-01T01:00:10Z"}]
