# Missing ledgers are read from the RPC or a lake, beside the tip. Each exchange is one pass over claimed stretches.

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
    id: read-history
    description: Reads its stretches once for every watch, and commits a batch at a time with the ledgers that it covers
    errorHandler:
      deadLetterChannel:
        deadLetterUri: bean:passSteps?method=failed
    from:
      uri: seda:read-history?pollTimeout=100
      steps:
        - onCompletion:
            steps:
              - bean: {ref: passSteps, method: release}
        - setProperty: {name: pass, simple: "${body}"}
        - threads: {executorService: workers}
        - loop:
            doWhile: true
            method: {ref: passSteps, method: hasMore}
            steps:
              - bean: {id: read-ledgers, ref: passSteps, method: read}
              - bean: {id: commit-history, ref: passSteps, method: commit}

- route:
    id: renew-claims
    description: Keeps this instance's claims on history, and ends the transaction of any process that has frozen
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:renew-claims?delay={{beat:1000}}&initialDelay={{beat:1000}}"
      steps:
        - bean: {ref: history, method: renew}
