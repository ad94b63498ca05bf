# Named like a built-in, this is laid over it. Here one message is translated and another is turned off.
events:
  claim_created:
    template: |
      🆕 <b>Nueva apuesta</b> <code>#{{claim_id}}</code>
      {{#claim.question}}
      {{claim.question}}
      {{/claim.question}}
      Categoría: {{category}}
  fee_claimed:
    announce: false
