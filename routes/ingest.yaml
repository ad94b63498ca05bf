# Events go from the RPC into the database. Each exchange carries one page, shared by up to 25 contracts.

- route:
    id: poll-dispatch
    description: Groups the contracts that are due into requests
    routePolicy: leaderOnly
    from:
      # awaitDue does the waiting, so that a commit can cut it short.
      uri: scheduler:poll?delay=1&initialDelay=0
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
        deadLetterUri: direct:poll-failed
    from:
      uri: seda:ingest-page?pollTimeout=100
      steps:
        - onCompletion:
            steps:
              - bean: {ref: poller, method: finished}
        - setProperty: {name: poll, simple: "${body}"}
        - threads: {executorService: workers}
        - setProperty:
            name: page
            method: {ref: poller, method: fetch}
        - to: micrometer:counter:tricklepay_indexer_pages_fetched
        - to: direct:decode-page
        - to: direct:commit-page
        # No RPC call runs inside a transaction, so one that lacked a stream's state wrote nothing and runs again.
        - loop:
            doWhile: true
            method: {ref: mirror, method: needsChain}
            steps:
              - bean: {ref: mirror, method: readChain}
              - to: direct:commit-page
        - filter:
            method: {ref: poller, method: committed}
            steps:
              - to: micrometer:counter:tricklepay_indexer_poll_success

- route:
    id: poll-failed
    description: Backs the page's contracts off
    from:
      uri: direct:poll-failed
      steps:
        - bean: {ref: poller, method: failed}
        - to: micrometer:counter:tricklepay_indexer_poll_errors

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
              - process: {ref: decodeEvent}
              - idempotentConsumer:
                  ref: eventKey
                  idempotentRepository: recentEvents
                  completionEager: true
                  steps:
                    - process: {ref: keepEvent}
                    - filter:
                        ref: isAnnounced
                        steps:
                          - process: {ref: selectEvent}
        # Look-ups are made for the whole page at once.
        - split:
            method: {ref: sorter, method: lookUp}
            stopOnException: true
            streaming: true
            steps:
              - bean: {ref: announcer, method: render}

- route:
    id: commit-page
    description: Commits the page's events, the streams that they change, their messages and the cursors in one transaction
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
              - filter:
                  method: {ref: mirror, method: hasStreamEvents}
                  steps:
                    - bean: {ref: mirror, method: readStreams}
                    - to: jdbc:writer
                    - bean: {ref: mirror, method: fold}
              - filter:
                  method: {ref: mirror, method: isSettled}
                  steps:
                    - bean: {ref: pageWriter, method: insertEvents}
                    - to: jdbc:writer
                    - filter:
                        method: {ref: mirror, method: hasChanges}
                        steps:
                          - bean: {ref: mirror, method: saveStreams}
                          - to: jdbc:writer
                          - bean: {ref: mirror, method: markChanged}
                          - to: jdbc:writer
                    - filter:
                        method: {ref: pageWriter, method: hasFailures}
                        steps:
                          - bean: {ref: pageWriter, method: insertFailures}
                          - to: jdbc:writer
                          - bean: {ref: pageWriter, method: countFailures}
                          - to: jdbc:writer
                    - bean: {ref: pageWriter, method: insertMessages}
                    - to: jdbc:writer
                    - bean: {ref: pageWriter, method: moveCursors}
                    - to: jdbc:writer
