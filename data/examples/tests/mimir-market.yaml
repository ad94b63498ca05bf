- name: a new claim is announced in Spanish, and a claimed fee is not announced
  given:
    - {contract: mimir-market, event: claim_created, fields: {claim_id: 7, category: crypto}}
    - {contract: mimir-market, event: fee_claimed}
  expect:
    alerts: [mimir-market/claim_created]
    messages: ["Nueva apuesta #7", "Categoría: crypto"]
