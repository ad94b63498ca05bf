# Work that belongs to no event and no request.

- routeConfiguration:
    id: upkeep
    onException:
      - onException:
          exception: [io.sorobanrelay.store.StoreException, java.lang.IllegalStateException]
          handled: {constant: "true"}
          steps:
            - process: {ref: upkeepFailed}

- route:
    id: read-standing
    description: Reads every contract's position, for health and metrics
    errorHandler:
      deadLetterChannel:
        deadLetterUri: bean:progress?method=failed
    from:
      uri: "scheduler:read-standing?delay={{beat:1000}}&initialDelay=0"
      steps:
        - bean: {ref: progress, method: read}
        - to: jdbc:reader
        - bean: {ref: progress, method: take}

- route:
    id: check-failures
    description: Looks for a definition whose newest events keep failing, for health
    routeConfigurationId: upkeep
    from:
      uri: "scheduler:check-failures?delay={{beat:1000}}&initialDelay=0"
      steps:
        - bean: {ref: failingEvents, method: look}

- route:
    id: write-status
    description: Keeps status.json current
    from:
      uri: "scheduler:write-status?delay={{beat.half:500}}&initialDelay=0"
      steps:
        - bean: {ref: statusFile, method: refresh}

- route:
    id: watch-protocol
    description: Warns when the network's protocol is newer than this release
    from:
      uri: "scheduler:watch-protocol?delay={{beat:1000}}&initialDelay=0"
      steps:
        - bean: {ref: protocolWatch, method: look}

- route:
    id: reload-definitions
    description: Reads the definitions and their list files again when they have changed
    routeConfigurationId: upkeep
    from:
      uri: "scheduler:reload-definitions?delay={{beat.half:500}}&initialDelay={{beat:1000}}"
      steps:
        - bean: {ref: definitionSteps, method: reload}

- route:
    id: follow-definitions
    description: Gives new watches and members their positions, and has the schedule follow the definitions as they are now
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:follow-definitions?delay={{beat.half:500}}&initialDelay=0"
      steps:
        - bean: {ref: definitionSteps, method: follow}

- route:
    id: prune-events
    description: Deletes events past EVENT_RETENTION_DAYS
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:prune-events?delay={{beat:1000}}&initialDelay={{beat:1000}}"
      steps:
        - bean: {ref: retention, method: prune}

- route:
    id: sweep-alerts
    description: Deletes the windows and cooldowns that have run out, and the state of alerts that were edited
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:sweep-alerts?delay={{beat:1000}}&initialDelay={{beat:1000}}"
      steps:
        - bean: {ref: alertSweeper, method: sweep}

- route:
    id: follow-pause
    description: Pauses or resumes this instance when an operator has done so on another
    routeConfigurationId: upkeep
    from:
      uri: "scheduler:follow-pause?delay={{beat:1000}}&initialDelay=0"
      steps:
        - bean: {ref: pause, method: follow}

- route:
    id: redecode-events
    description: Reads stored events again after their definition has changed, and finds the contracts that they name
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:redecode-events?delay={{beat:1000}}&initialDelay=0"
      steps:
        - bean: {ref: redecodeSteps, method: followSchemas}

- route:
    id: mirror-retry
    description: Tries again the events that a projection could not apply, because the chain could not be read
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:mirror-retry?delay={{beat:1000}}&initialDelay={{beat:1000}}"
      steps:
        - bean: {ref: redecodeSteps, method: retryDue}
