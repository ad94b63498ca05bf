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
    description: Serves each table once redecode-events has built it, indexes it, and forgets the versions that are no longer needed
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:build-tables?delay={{beat.half:500}}&initialDelay=0"
      steps:
        - bean: {ref: tableUpkeep, method: tend}
        - bean: {ref: tableIndexes, method: addWhereQuiet}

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
    id: refresh-tables
    description: Runs the query of each table whose views have changed, and stores its result
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:refresh-tables?delay={{beat.tenth:100}}&initialDelay=0"
      steps:
        - bean: {ref: queryKeeper, method: refresh}

- route:
    id: watch-rows
    description: Runs the alerts on the rows that have changed
    routeConfigurationId: upkeep
    routePolicy: leaderOnly
    from:
      uri: "scheduler:watch-rows?delay={{beat.tenth:100}}&initialDelay=0"
      steps:
        - bean: {ref: rowWatcher, method: look}
