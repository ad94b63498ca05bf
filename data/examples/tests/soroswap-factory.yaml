- name: a new pair is announced
  given:
    - {contract: soroswap-factory, event: new_pair, fields: {pair: pool, token_0: XLM, token_1: USDC, new_pairs_length: 12}}
  expect:
    alerts: [soroswap-factory/new_pair]
    messages: ["Pairs in all: 12"]
