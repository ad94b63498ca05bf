# Pages are read at the watches' cursors, and take the steps of batch.yaml. Each exchange carries one page, shared by the
# watches that are near each other.

- route:
    id: poll-dispatch
    description: Groups the watches that are due into requests, and reads ahead of a page that is being committed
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
        - to: direct:fetch-page
        - to: direct:decode-page
        # From here on a watch's pages go one at a time, in order.
        - filter:
            method: {ref: poller, method: awaitTurn}
            steps:
              - to: micrometer:counter:tricklepay_indexer_pages_fetched
              - to: direct:finish-batch
              - filter:
                  method: {ref: poller, method: committed}
                  steps:
                    - to: micrometer:counter:tricklepay_indexer_poll_success

- route:
    id: poll-failed
    description: Backs the page's watches off
    from:
      uri: direct:poll-failed
      steps:
        - filter:
            method: {ref: poller, method: countsAsFailure}
            steps:
              - bean: {ref: poller, method: failed}
              - to: micrometer:counter:tricklepay_indexer_poll_errors

- route:
    id: fetch-page
    description: Reads the page from its source
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:fetch-page
      steps:
        - setProperty:
            id: fetch
            name: batch
            method: {ref: poller, method: fetch}
