# What queries stand on: the search index, declared tables and the SQL views.

- route:
    id: index-events
    description: Adds stored events to the search index, a segment at a time, and deletes the segments that retention has emptied
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:index-events?delay={{beat.half:500}}&initialDelay=0"
      steps:
        - bean: {ref: indexer, method: work}
        - bean: {ref: indexSweeper, method: sweep}

- route:
    id: build-tables
    description: Serves each table once redecode-events has built it, and forgets the versions that are no longer needed
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:build-tables?delay={{beat.half:500}}&initialDelay=0"
      steps:
        - bean: {ref: tableUpkeep, method: tend}

- route:
    id: keep-views
    description: Keeps a SQL view of each defined event and table
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:keep-views?delay={{beat:1000}}&initialDelay=0"
      steps:
        - bean: {ref: viewKeeper, method: keep}

- route:
    id: compact-tables
    description: Gives back the room that a backfill has wasted in a declared table on PostgreSQL
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:compact-tables?delay={{beat:1000}}&initialDelay={{beat:1000}}"
      steps:
        - bean: {ref: compactor, method: compact}
