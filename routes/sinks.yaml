# Stored events go to sinks, from a position in the events table. Each exchange is one sink's turn.

- route:
    id: sink-dispatch
    description: Looks for sinks that are due, on the leader
    routePolicy: leaderOnly
    from:
      uri: "scheduler:sinks?delay={{beat.half:500}}&initialDelay=0"
      steps:
        - to: direct:claim-sinks

# A route that is stopped by force runs no further step, so a claim that the database had held up would be neither used
# nor released. This one is not stopped when the lease is lost.
- route:
    id: claim-sinks
    description: Claims each sink that events may be waiting for
    routeConfigurationId: upkeep
    from:
      uri: direct:claim-sinks
      steps:
        - split:
            method: {ref: sinks, method: claimDue}
            steps:
              - to: seda:feed-sink

- route:
    id: feed-sink
    description: Sends a sink what was stored when its turn began, and moves its position after each acknowledgement
    errorHandler:
      deadLetterChannel:
        deadLetterUri: bean:sinkFeeder?method=failed
    from:
      uri: seda:feed-sink?pollTimeout=100
      steps:
        - onCompletion:
            steps:
              - bean: {ref: sinks, method: release}
        - setProperty: {name: sink, simple: "${body}"}
        - threads: {executorService: workers}
        - loop:
            doWhile: true
            method: {ref: sinkFeeder, method: hasMore}
            steps:
              - bean: {ref: sinkFeeder, method: send}
              - bean: {ref: sinkFeeder, method: record}
              - to: jdbc:writer
              - bean: {ref: sinkFeeder, method: recorded}
