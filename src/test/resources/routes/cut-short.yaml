- route:
    id: by-clock
    routePolicy: leaderOnly
    from:
      uri: scheduler:by-clock?delay=100&initialDelay=0
      steps:
        - process: {ref: work}

- route:
    id: from-queue
    routePolicy: leaderOnly
    from:
      uri: seda:from-queue?pollTimeout=100
      steps:
        - process: {ref: work}
