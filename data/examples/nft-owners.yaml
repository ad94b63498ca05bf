# Who owns each token of an NFT that emits OpenZeppelin's events, at /tables/nft-owners/owners. A burnt token has no row.
id: ${NFT_CONTRACT_ID}

events:
  mint: {topics: {to: address}, value: [bare, map], fields: {token_id: u32}, subject: token_id}
  transfer: {topics: {from: address, to: address}, value: [bare, map], fields: {token_id: u32}, subject: token_id}
  burn: {topics: {from: address}, value: [bare, map], fields: {token_id: u32}, subject: token_id}

tables:
  owners:
    - {event: [mint, transfer], key: {token: token_id}, last: {owner: to, since: event.closedAt, tx: event.txHash}}
    - {event: burn, key: {token: token_id}, delete: true}
