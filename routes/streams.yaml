# TricklePay's read API, from the database alone, and the upkeep of the mirror behind it.

- route:
    id: http-streams
    description: A page of streams
    routeConfigurationId: http
    from:
      uri: platform-http:/streams?traffic=QUERY
      steps:
        - setProperty:
            name: query
            method: {ref: streamsApi, method: parse}
        - filter:
            method: {ref: streamsApi, method: needsTotals}
            steps:
              - to: direct:stream-totals
        - bean: {ref: streamsApi, method: list}
        - to: jdbc:api
        - bean: {ref: streamsApi, method: page}
        - to: direct:reply

- route:
    id: http-stream
    description: One stream, or the summary of all, whose path has the same form
    routeConfigurationId: http
    from:
      uri: platform-http:/streams/{id}?traffic=QUERY
      steps:
        - choice:
            when:
              - method: {ref: streamsApi, method: asksForSummary}
                steps:
                  - setProperty:
                      name: query
                      method: {ref: streamsApi, method: everything}
                  - to: direct:stream-totals
                  - bean: {ref: streamsApi, method: summary}
            otherwise:
              steps:
                - bean: {ref: streamsApi, method: find}
                - to: jdbc:api
                - bean: {ref: streamsApi, method: one}
        - to: direct:reply

- route:
    id: stream-totals
    description: Counts a filter's streams, and sums them for the summary, unless the last count is still true
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:stream-totals
      steps:
        - bean: {ref: totalsCache, method: readVersion}
        - to: jdbc:api
        - bean: {ref: totalsCache, method: noteVersion}
        - filter:
            method: {ref: totalsCache, method: lacks}
            steps:
              - policy:
                  ref: totalsCache
                  steps:
                    # The caller ahead may have counted the same filter.
                    - filter:
                        method: {ref: totalsCache, method: lacks}
                        steps:
                          - bean: {ref: totalsCache, method: count}
                          - to: jdbc:api
                          - bean: {ref: totalsCache, method: keep}

- route:
    id: http-stream-events
    description: One stream's history
    routeConfigurationId: http
    from:
      uri: platform-http:/streams/{id}/events?traffic=HISTORY
      steps:
        - bean: {ref: streamsApi, method: find}
        - to: jdbc:api
        - bean: {ref: streamsApi, method: requireFound}
        - bean: {ref: streamEventsApi, method: history}
        - to: direct:reply

- route:
    id: http-account-summary
    description: Sums of the streams to and from one address
    routeConfigurationId: http
    from:
      uri: platform-http:/accounts/{address}/summary?traffic=QUERY
      steps:
        - setProperty:
            name: sums
            method: {ref: accountApi, method: begin}
        - loop:
            doWhile: true
            method: {ref: accountApi, method: hasMore}
            steps:
              - bean: {ref: accountApi, method: nextBatch}
              - to: jdbc:api
              - bean: {ref: accountApi, method: add}
        - bean: {ref: accountApi, method: answer}
        - to: direct:reply

- route:
    id: http-token
    description: The decimals and symbol of a token that streams are in
    routeConfigurationId: http
    from:
      uri: platform-http:/tokens/{address}?traffic=QUERY
      steps:
        - bean: {ref: tokenApi, method: find}
        - to: jdbc:api
        - bean: {ref: tokenApi, method: one}
        - to: direct:reply

- route:
    id: read-tokens
    description: Reads the decimals and symbol of each new token from the chain
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:read-tokens?delay={{beat:1000}}&initialDelay=0"
      steps:
        - bean: {ref: tokenReader, method: work}

- route:
    id: mirror-reconcile
    description: Reads streams from the chain after a gap, or when the contract has more than the mirror
    routePolicy: leaderOnly
    from:
      uri: "scheduler:mirror-reconcile?delay={{beat.half:500}}&initialDelay=0"
      steps:
        - bean: {ref: mirrorRepair, method: work}
