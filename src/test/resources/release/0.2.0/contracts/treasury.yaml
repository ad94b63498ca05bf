wallets: ./treasury.txt
startLedger: 200000
destinations: {chat: "-1005550005555"}
sink: {webhook: "${SINK_URL}", secret: "${WEBHOOK_SECRET}"}

alerts:
  moved: {when: {amount: {atLeast: 1}}, template: "{{direction}} {{amount}}"}

# A wallet joined the list after retention had deleted events, so 0.2.0 left this table blocked.
tables:
  flows:
    - {event: transfer, key: {asset: asset, direction: direction}, add: {total: amount}, count: times}
