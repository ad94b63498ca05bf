# The leader looks for missing ledgers, late news among them, and has passes.yaml read them beside the tip.

- route:
    id: history-dispatch
    description: Looks for missing ledgers, on the leader
    routePolicy: leaderOnly
    from:
      # awaitDue does the waiting, so that the end of a pass can cut it short.
      uri: scheduler:history?delay=1&initialDelay=0
      steps:
        - to: direct:claim-history

# A route of its own for the reason that claim-sinks is.
- route:
    id: claim-history
    description: Claims stretches of missing ledgers for each lane that is free
    routeConfigurationId: upkeep
    from:
      uri: direct:claim-history
      steps:
        - split:
            method: {ref: history, method: awaitDue}
            steps:
              - to: seda:read-history

- route:
    id: renew-claims
    description: Keeps this instance's claims on history, and ends the transaction of any process that has frozen
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:renew-claims?delay={{beat:1000}}&initialDelay={{beat:1000}}"
      steps:
        - bean: {ref: history, method: renew}
