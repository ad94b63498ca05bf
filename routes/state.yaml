# What only the chain's present state can tell. Storage changes and calls need none of this: they come in pages, as events do.
- route:
    id: read-entries
    description: Reads the entries that have a fixed key, at the start and after a gap, and finds the temporary ones that have expired
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:read-entries?delay={{beat.half:500}}&initialDelay=0"
      steps:
        - split:
            method: {ref: entryPoller, method: poll}
            stopOnException: true
            steps:
              - to: direct:take-batch

- route:
    id: call-getters
    description: Calls each getter that is due, and stores its result if that has changed
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:call-getters?delay={{beat.half:500}}&initialDelay=0"
      steps:
        - split:
            method: {ref: getterPoller, method: poll}
            stopOnException: true
            steps:
              - to: direct:take-batch

- route:
    id: read-balances
    description: Reads the balances of the wallets that have moved something, and of new ones
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:read-balances?delay={{beat.half:500}}&initialDelay=0"
      steps:
        - bean: {ref: balancePoller, method: poll}

- route:
    id: read-lifetimes
    description: Reads how long each contract has until it is archived
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:read-lifetimes?delay={{beat:1000}}&initialDelay=0"
      steps:
        - bean: {ref: lifetimePoller, method: poll}
