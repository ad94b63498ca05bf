# Outbox rows become messages. Each exchange makes one send to one destination and records how it went.

- route:
    id: outbox-sweep
    description: Finds waiting mail, and applies the limits on age and dead letters
    errorHandler:
      deadLetterChannel:
        deadLetterUri: bean:outboxKeeper?method=storeFailed
    from:
      uri: scheduler:outbox-sweep?delay=1000&initialDelay=0
      steps:
        - filter:
            method: {ref: outboxKeeper, method: isTimeToCount}
            steps:
              - bean: {ref: outboxKeeper, method: summarise}
              - to: jdbc:reader
              - bean: {ref: outboxKeeper, method: takeStock}
        - bean: {ref: outboxKeeper, method: applyLimits}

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
    description: Sends the front of one destination's queue, unless the last outcome is still unrecorded
    errorHandler:
      deadLetterChannel:
        deadLetterUri: bean:courier?method=storeFailed
    from:
      uri: seda:deliver?pollTimeout=100
      steps:
        - onCompletion:
            steps:
              - bean: {ref: lanes, method: release}
        - setProperty: {name: lane, simple: "${body}"}
        - threads: {executorService: workers}
        - to: direct:record-outcome
        - setProperty:
            name: shipment
            method: {ref: courier, method: load}
        - filter:
            exchangeProperty: shipment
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
        - setBody: {exchangeProperty: shipment}
        - choice:
            when:
              - simple: "${body.kind} == 'WEBHOOK'"
                steps:
                  - bean: {ref: webhookChannel, method: post}
              - simple: "${body.kind} == 'ROUTE'"
                steps:
                  - bean: {ref: routeChannel, method: feed}
            otherwise:
              steps:
                - to: direct:send-telegram
        - bean: {ref: courier, method: delivered}

- route:
    id: send-failed
    description: Postpones, simplifies or dead-letters what could not be sent
    errorHandler:
      deadLetterChannel:
        deadLetterUri: bean:courier?method=storeFailed
    from:
      uri: direct:send-failed
      steps:
        - bean: {ref: courier, method: failed}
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
            method: {ref: courier, method: hasUnrecorded}
            steps:
              - bean: {ref: courier, method: unrecorded}
              - to: jdbc:writer
              - bean: {ref: courier, method: recorded}
