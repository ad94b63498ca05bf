extends: sep41-token
id: ${COIN_CONTRACT_ID}
types: {amount: {decimals: 7, symbol: USDC}}
destinations: {chat: "-1005550003333"}
sink: {webhook: "${SINK_URL}", secret: "${WEBHOOK_SECRET}"}

alerts:
  burst: {events: transfer, over: {window: 6h, by: from, count: {atLeast: 4}, sum: {amount: {atLeast: 4}}}}
  whale: {events: transfer, when: {amount: {atLeast: 1000}}, cooldown: 1h}
  daily: {events: mint, digest: 24h, sum: amount}

tables:
  holders:
    - {event: [transfer, mint], key: {holder: to}, add: {balance: amount}, count: received}
    - {event: transfer, key: {holder: from}, subtract: {balance: amount}}
