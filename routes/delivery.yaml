# Outbox rows become messages. Each exchange holds one lane, and records how a send went before it makes another.
# A sink's lane joins at run-lane.

- route:
    id: outbox-sweep
    description: Finds waiting mail, and applies the limits on age and dead letters
    errorHandler:
      deadLetterChannel:
        deadLetterUri: bean:outboxSweeper?method=storeFailed
    from:
      uri: "scheduler:outbox-sweep?delay={{beat:1000}}&initialDelay=0"
      steps:
        - filter:
            method: {ref: outboxSweeper, method: isTimeToCount}
            steps:
              - bean: {ref: outboxSweeper, method: summarise}
              - to: jdbc:reader
              - bean: {ref: outboxSweeper, method: takeStock}
        - bean: {ref: outboxSweeper, method: applyLimits}

- route:
    id: delivery-dispatch
    description: Claims each destination that is due
    routePolicy: leaderOnly
    from:
      # awaitDue does the waiting, so that a commit can cut it short.
      uri: scheduler:delivery?delay=1&initialDelay=0
      steps:
        - split:
            method: {ref: lanes, method: awaitDue}
            steps:
              - to: seda:deliver

- route:
    id: deliver
    description: Runs the lane of one destination's messages in the outbox
    from:
      uri: seda:deliver?pollTimeout=100
      steps:
        - to: direct:run-lane

- route:
    id: run-lane
    description: Sends the front of a lane's queue, unless the last outcome is still unrecorded
    errorHandler:
      deadLetterChannel:
        deadLetterUri: bean:dispatcher?method=storeFailed
    from:
      uri: direct:run-lane
      steps:
        - onCompletion:
            steps:
              - bean: {ref: lanes, method: release}
        - setProperty: {name: lane, simple: "${body}"}
        - threads: {executorService: workers}
        - to: direct:record-outcome
        - loop:
            doWhile: true
            method: {ref: dispatcher, method: hasTurn}
            steps:
              - setProperty:
                  name: parcel
                  method: {ref: dispatcher, method: load}
              - filter:
                  exchangeProperty: parcel
                  steps:
                    - to: direct:send
              - to: direct:record-outcome

- route:
    id: send
    description: Makes the send; any failure goes to the dead-letter channel
    errorHandler:
      deadLetterChannel:
        deadLetterUri: direct:send-failed
    from:
      uri: direct:send
      steps:
        - setBody: {exchangeProperty: parcel}
        - choice:
            when:
              - method: {ref: telegramSender, method: isFor}
                steps:
                  - to: direct:send-telegram
            otherwise:
              steps:
                - bean: {ref: dispatcher, method: send}
        - bean: {ref: dispatcher, method: delivered}

- route:
    id: send-failed
    description: Postpones, simplifies or dead-letters what could not be sent
    errorHandler:
      deadLetterChannel:
        deadLetterUri: bean:dispatcher?method=storeFailed
    from:
      uri: direct:send-failed
      steps:
        - bean: {ref: dispatcher, method: failed}
        - to: direct:record-outcome

- route:
    id: record-outcome
    description: Writes the outcome that the lane holds
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:record-outcome
      steps:
        - loop:
            doWhile: true
            method: {ref: dispatcher, method: hasUnrecorded}
            steps:
              - bean: {ref: dispatcher, method: unrecorded}
              - to: jdbc:writer
              - bean: {ref: dispatcher, method: recorded}
