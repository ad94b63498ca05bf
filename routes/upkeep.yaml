# Work that belongs to no event and no request.

- routeConfiguration:
    id: upkeep
    onException:
      - onException:
          exception: [io.sorobanrelay.platform.store.StoreException, java.sql.SQLException, java.lang.IllegalStateException]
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
    description: Looks for events and work that keep failing, and for definitions that differ from the leader's, for health
    routeConfigurationId: upkeep
    from:
      uri: "scheduler:check-failures?delay={{beat:1000}}&initialDelay=0"
      steps:
        - bean: {ref: setbacks, method: look}
        - bean: {ref: definitionCheck, method: look}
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
    description: Reads the definitions and their list files again when they have changed, and takes up the changes of managed lists
    routeConfigurationId: upkeep
    from:
      uri: "scheduler:reload-definitions?delay={{beat.half:500}}&initialDelay={{beat:1000}}"
      steps:
        - bean: {ref: definitionSteps, method: reload}
        - bean: {ref: definitionSteps, method: relist}

- route:
    id: follow-definitions
    description: Gives new watches and members their positions, and has the schedule follow the definitions as they are now
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:follow-definitions?delay={{beat.half:500}}&initialDelay=0"
      steps:
        - bean: {ref: definitionSteps, method: follow}
        - bean: {ref: removals, method: release}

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
    description: Deletes the windows and cooldowns that have run out, old firings, and the state of alerts that have stayed away
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:sweep-alerts?delay={{beat:1000}}&initialDelay={{beat:1000}}"
      steps:
        - bean: {ref: alertSweeper, method: sweep}

- route:
    id: keep-incidents
    description: Ends silences and windows, tells what a silence held back and still holds, and resolves the incidents of alerts that are gone
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:keep-incidents?delay={{beat:1000}}&initialDelay={{beat:1000}}"
      steps:
        - bean: {ref: incidentKeeper, method: keep}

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
    description: Takes stored events through the steps again, for a changed definition, a new table or a new watch
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      # awaitDue does the waiting, so that one batch follows another at once.
      uri: scheduler:redecode-events?delay=1&initialDelay=0
      steps:
        - split:
            method: {ref: rereader, method: awaitDue}
            stopOnException: true
            steps:
              - to: direct:take-batch

- route:
    id: mirror-retry
    description: Tries again the events that a projection could not apply, because the chain could not be read
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:mirror-retry?delay={{beat:1000}}&initialDelay={{beat:1000}}"
      steps:
        - split:
            method: {ref: retries, method: due}
            steps:
              - to: direct:take-batch

- route:
    id: settle-events
    description: Asks tokens that have not answered, and takes the events that waited for one through the steps again once it has
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:settle-events?delay={{beat.half:500}}&initialDelay=0"
      steps:
        - bean: {ref: settler, method: look}
        - loop:
            doWhile: true
            method: {ref: settler, method: hasNext}
            steps:
              - bean: {ref: settler, method: next}
              - to: direct:take-batch
