# Any contract's stored events, over HTTP.

- route:
    id: http-events
    description: A page of events
    routeConfigurationId: http
    from:
      uri: platform-http:/events?traffic=EVENT_PAGE
      steps:
        - bean: {ref: eventsApi, method: page}
        - to: direct:reply

- route:
    id: http-events-csv
    description: A whole selection of events, for a spreadsheet
    routeConfigurationId: http
    from:
      uri: platform-http:/events.csv?traffic=EVENT_PAGE
      steps:
        - bean: {ref: eventsApi, method: export}
        - bean: {ref: downloads, method: send}

- route:
    id: http-event-names
    description: The names that stored events have
    routeConfigurationId: http
    from:
      uri: platform-http:/events/names?traffic=QUERY
      steps:
        - bean: {ref: eventsApi, method: names}
        - to: direct:reply

- route:
    id: http-failed-events
    description: A page of the events that could not be decoded or applied
    routeConfigurationId: http
    from:
      uri: platform-http:/events/failed?traffic=EVENT_PAGE
      steps:
        - bean: {ref: access, method: requireOperator}
        - bean: {ref: failedEventsApi, method: page}
        - to: direct:reply

- route:
    id: http-tables
    description: The tables that definitions declare
    routeConfigurationId: http
    from:
      uri: platform-http:/tables?traffic=QUERY
      steps:
        - bean: {ref: tablesApi, method: list}
        - to: direct:reply

- route:
    id: http-table
    description: A page of one table, or all of it for a spreadsheet, whose path has the same form
    routeConfigurationId: http
    from:
      uri: platform-http:/tables/{contract}/{table}?traffic=QUERY
      steps:
        - choice:
            when:
              - method: {ref: tablesApi, method: isExport}
                steps:
                  - bean: {ref: tablesApi, method: export}
                  - bean: {ref: downloads, method: send}
            otherwise:
              steps:
                - bean: {ref: tablesApi, method: page}
                - to: direct:reply

- route:
    id: http-activity
    description: Counts of events over the latest ledgers
    routeConfigurationId: http
    from:
      uri: platform-http:/events/activity?traffic=QUERY
      steps:
        - bean: {ref: activityApi, method: recall}
        - filter:
            method: {ref: activityApi, method: isQuery}
            steps:
              - to: jdbc:api
              - bean: {ref: activityApi, method: keep}
        - to: direct:reply

- route:
    id: http-contracts
    description: What is followed, and how far each has been read
    routeConfigurationId: http
    from:
      uri: platform-http:/contracts?traffic=QUERY
      steps:
        - bean: {ref: statusApi, method: read}
        - to: jdbc:api
        - bean: {ref: contractsApi, method: list}
        - to: direct:reply

- route:
    id: http-alerts
    description: Every named alert, with its state
    routeConfigurationId: http
    from:
      uri: platform-http:/alerts?traffic=QUERY
      steps:
        - bean: {ref: access, method: requireOperator}
        - bean: {ref: alertsApi, method: read}
        - to: jdbc:api
        - bean: {ref: alertsApi, method: list}
        - to: direct:reply

- route:
    id: http-firings
    description: A page of the firings that are kept, newest first
    routeConfigurationId: http
    from:
      uri: platform-http:/alerts/firings?traffic=EVENT_PAGE
      steps:
        - bean: {ref: access, method: requireOperator}
        - bean: {ref: firingsApi, method: page}
        - to: direct:reply

- route:
    id: http-firing
    description: One firing
    routeConfigurationId: http
    from:
      uri: platform-http:/alerts/firings/{id}?traffic=EVENT_PAGE
      steps:
        - bean: {ref: access, method: requireOperator}
        - bean: {ref: firingsApi, method: one}
        - to: direct:reply

- route:
    id: http-destinations
    description: Every destination and sink, with its backlog and last error
    routeConfigurationId: http
    from:
      uri: platform-http:/destinations?traffic=QUERY
      steps:
        - bean: {ref: access, method: requireOperator}
        - bean: {ref: destinationsApi, method: read}
        - to: jdbc:api
        - bean: {ref: destinationsApi, method: list}
        - to: direct:reply

- route:
    id: live-feed
    description: Sends new events to the open connections of /events/stream
    from:
      # pump does the waiting, so that a client that is behind need not.
      uri: scheduler:live-feed?delay=1&initialDelay=0
      steps:
        - bean: {ref: liveFeed, method: pump}

- route:
    id: live-feed-catch-up
    description: Sends stored events to the connections that joined far behind, until they are near the head
    from:
      uri: scheduler:live-feed-catch-up?delay=1&initialDelay=0
      steps:
        - bean: {ref: liveFeed, method: catchUp}

- route:
    id: table-feed
    description: Sends the changes of tables to their open feeds
    from:
      uri: scheduler:table-feed?delay=1&initialDelay=0
      steps:
        - bean: {ref: tableFeed, method: follow}

- route:
    id: table-feed-rows
    description: Sends a table's rows to the feeds that have just joined, or must begin again
    from:
      uri: scheduler:table-feed-rows?delay=1&initialDelay=0
      steps:
        - bean: {ref: tableFeed, method: list}
