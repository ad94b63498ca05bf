# Events go from the RPC into the database. Each exchange carries one page, shared by up to 25 contracts.

- route:
    id: poll-dispatch
    description: Groups the contracts that are due into requests
    from:
      # awaitDue does the waiting, so that a commit can cut it short.
      uri: timer:poll?period=1&delay=0
      steps:
        - split:
            method: {ref: schedule, method: awaitDue}
            steps:
              - to: seda:ingest-page

- route:
    id: ingest-page
    description: Fetches, decodes and commits one page; after a failure the same page is read again
    errorHandler:
      deadLetterChannel:
        deadLetterUri: bean:poller?method=failed
    from:
      uri: seda:ingest-page?pollTimeout=100
      steps:
        - onCompletion:
            steps:
              - bean: {ref: schedule, method: release}
        - setProperty: {name: poll, simple: "${body}"}
        - threads: {executorService: workers}
        - setProperty:
            name: page
            method: {ref: poller, method: fetch}
        - to: direct:decode-page
        - to: direct:commit-page
        - bean: {ref: poller, method: committed}

- route:
    id: decode-page
    description: Decodes each event, drops repeats, and renders those to be announced
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:decode-page
      steps:
        - split:
            simple: "${exchangeProperty.page.arrivals}"
            stopOnException: true
            streaming: true
            steps:
              - bean: {ref: sorter, method: decode}
              - idempotentConsumer:
                  method: {ref: sorter, method: key}
                  idempotentRepository: recentEvents
                  steps:
                    - bean: {ref: sorter, method: keep}
                    - filter:
                        method: {ref: announcer, method: wants}
                        steps:
                          - bean: {ref: announcer, method: render}

- route:
    id: commit-page
    description: Commits the page's events, their messages and the cursors in one transaction
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:commit-page
      steps:
        - policy:
            ref: transaction
            steps:
              - bean: {ref: pageWriter, method: lockControl}
              - to: jdbc:writer
              - bean: {ref: pageWriter, method: readMarks}
              - to: jdbc:writer
              - bean: {ref: pageWriter, method: readUnorderedKeys}
              - to: jdbc:writer
              - bean: {ref: pageWriter, method: pickNewEvents}
              - bean: {ref: pageWriter, method: insertEvents}
              - to: jdbc:writer
              - bean: {ref: pageWriter, method: insertFailures}
              - to: jdbc:writer
              - bean: {ref: pageWriter, method: insertMessages}
              - to: jdbc:writer
              - bean: {ref: pageWriter, method: moveCursors}
              - to: jdbc:writer
