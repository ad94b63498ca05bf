# The lists of addresses that programs keep. A WRITE has shown the operator's token before its route runs.

- route:
    id: http-list
    description: A page of a managed list
    routeConfigurationId: http
    from:
      uri: platform-http:/lists/{list}?traffic=QUERY
      steps:
        - bean: {ref: access, method: requireOperator}
        - bean: {ref: listsApi, method: page}
        - to: direct:reply

- route:
    id: http-list-change
    description: Adds and removes many addresses in one transaction
    routeConfigurationId: http
    from:
      uri: platform-http:/lists/{list}?traffic=WRITE&httpMethodRestrict=POST
      steps:
        - bean: {ref: listsApi, method: change}
        - to: direct:reply

- route:
    id: http-list-add
    description: Adds one address
    routeConfigurationId: http
    from:
      uri: platform-http:/lists/{list}/{address}?traffic=WRITE&httpMethodRestrict=PUT
      steps:
        - bean: {ref: listsApi, method: add}
        - to: direct:reply

- route:
    id: http-list-remove
    description: Removes one address
    routeConfigurationId: http
    from:
      uri: platform-http:/lists/{list}/{address}?traffic=WRITE&httpMethodRestrict=DELETE
      steps:
        - bean: {ref: listsApi, method: remove}
        - to: direct:reply
