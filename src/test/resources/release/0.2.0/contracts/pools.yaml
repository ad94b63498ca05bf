discover: {contract: factory, event: new_pair, field: pair}
destinations: {chat: "-1005550004444"}
sink: {webhook: "${SINK_URL}", secret: "${WEBHOOK_SECRET}"}

events:
  swap:
    topics: {trader: address}
    value: bare
    fields: {amount: i128}
    subject: trader
    template: Swap of {{amount}}

  sync:
    value: bare
    fields: {reserve: i128}
    announce: false

tables:
  volume:
    - {event: swap, key: {pool: event.contractId}, add: {total: amount}, max: {largest: amount}, first: {opening: amount}, last: {latest: amount}}
  # Its sum is wider than any integer on the chain.
  reserves:
    - {event: sync, key: {pool: event.contractId}, add: {total: reserve}}
