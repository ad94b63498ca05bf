wallets: GCS5FLRINUGZ4ROAMING7R6BQEMZIDOXG65KRV4U42XTK7JBG2T2CN3S

alerts:
  taken: {events: clawback}

tables:
  spent:
    - {event: transfer, when: {direction: out}, key: {asset: asset}, add: {total: amount}, count: times}
