# Dollar prices for exchange.yaml, from a Reflector feed that names its assets by their contracts.
extends: reflector
id: ${PRICES_CONTRACT_ID}

tables:
  latest:
    - {event: update, each: update_data, key: {asset: each.asset}, last: {price: each.price, at: event.closedAt}}
  daily:
    - {event: update, each: update_data, key: {asset: each.asset, day: event.day}, last: {price: each.price}}
