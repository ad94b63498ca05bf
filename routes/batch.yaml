# The one way into the database, for a page at the tip, for late news, for history and for stored events that are read again.
# The exchange's property `batch` holds the events. A step with an id has an MBean, with its counters.

- route:
    id: take-batch
    description: Takes the batch in the body through every step
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:take-batch
      steps:
        - setProperty: {name: batch, simple: "${body}"}
        - to: direct:decode-page
        - to: direct:finish-batch

- route:
    id: decode-page
    description: Decodes the events, and does so again if they needed a token's decimals that could then be read
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:decode-page
      steps:
        - to: direct:decode-events
        - filter:
            id: learn
            method: {ref: decodeSteps, method: learn}
            steps:
              - to: direct:decode-events

- route:
    id: decode-events
    description: Decodes each event, drops repeats, and selects those that alerts want and that categories let into chats
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:decode-events
      steps:
        - split:
            method: {ref: decodeSteps, method: events}
            stopOnException: true
            streaming: true
            steps:
              - process: {id: decode, ref: decodeEvent}
              - idempotentConsumer:
                  id: dedup
                  ref: eventKey
                  idempotentRepository: recentEvents
                  completionEager: true
                  steps:
                    - process: {ref: keepEvent}
                    - filter:
                        id: match
                        ref: matchesAlert
                        steps:
                          - process: {ref: selectEvent}
                          - filter:
                              id: category
                              ref: isInCategory
                              steps:
                                - process: {ref: selectForChats}

- route:
    id: finish-batch
    description: Writes the messages of the events that were selected, and commits the batch
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:finish-batch
      steps:
        - bean: {id: render, ref: decodeSteps, method: render}
        - to: direct:commit-page
        # No RPC call runs inside a transaction, so one that needed the chain wrote nothing and runs again.
        - loop:
            doWhile: true
            method: {ref: commitSteps, method: needsChain}
            steps:
              - bean: {id: ask-chain, ref: commitSteps, method: askChain}
              - to: direct:commit-page
        - bean: {ref: commitSteps, method: committed}

- route:
    id: commit-page
    description: Commits the batch's events, the state derived from them, their messages and its position in one transaction
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:commit-page
      steps:
        - policy:
            ref: transaction
            steps:
              - bean: {ref: commitSteps, method: lock}
              - to: {id: lock, uri: "jdbc:writer"}
              - setProperty:
                  id: admit
                  name: commit
                  method: {ref: commitSteps, method: admit}
              - bean: {id: project, ref: commitSteps, method: project}
              - filter:
                  method: {ref: commitSteps, method: isApplied}
                  steps:
                    - bean: {id: store, ref: commitSteps, method: store}
                    - bean: {id: fold, ref: commitSteps, method: fold}
                    - bean: {id: discover, ref: commitSteps, method: discover}
                    - bean: {id: announce, ref: commitSteps, method: announce}
                    - bean: {id: advance, ref: commitSteps, method: advance}
