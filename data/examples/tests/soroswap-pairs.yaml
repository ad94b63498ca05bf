- name: the swaps of each pair that the factory makes are announced
  given:
    - {contract: soroswap-factory, event: new_pair, fields: {pair: first}}
    - {contract: soroswap-factory, event: new_pair, fields: {pair: second}}
    - {contract: soroswap-pairs, id: first, event: swap, fields: {amount_0_in: 500}}
    - {contract: soroswap-pairs, id: second, event: swap, fields: {amount_1_in: 70}}
    - {contract: soroswap-pairs, id: second, event: sync}
  expect:
    alerts: [soroswap-factory/new_pair, soroswap-factory/new_pair, soroswap-pairs/swap, soroswap-pairs/swap]
