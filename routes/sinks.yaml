# Stored events go to sinks, from a position in the events table. Each exchange holds one sink's lane.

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
    description: Runs a sink's lane through what was stored when it was claimed
    from:
      uri: seda:feed-sink?pollTimeout=100
      steps:
        - to: direct:run-lane
