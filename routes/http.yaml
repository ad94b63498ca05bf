# The probes, the API's documents, and the way that every answer leaves.

- routeConfiguration:
    id: http
    onException:
      - onException:
          exception: [java.lang.Exception]
          handled: {constant: "true"}
          steps:
            - bean: {ref: replies, method: failed}
            - to: direct:reply

- route:
    id: http-reply
    description: Turns a Reply into the response
    from:
      uri: direct:reply
      steps:
        - bean: {ref: replies, method: open}
        - filter:
            method: {ref: replies, method: isJson}
            steps:
              - marshal:
                  json: {library: Jackson, contentTypeHeader: false}
        - bean: {ref: replies, method: close}

- route:
    id: http-health
    description: Whether polling and delivery work, and if not, why
    routeConfigurationId: http
    from:
      uri: platform-http:/health?traffic=PROBE
      steps:
        - bean: {ref: healthApi, method: health}
        - to: direct:reply

- route:
    id: http-livez
    description: Whether the process answers at all
    routeConfigurationId: http
    from:
      uri: platform-http:/livez?traffic=PROBE
      steps:
        - bean: {ref: healthApi, method: live}
        - to: direct:reply

- route:
    id: http-healthz
    description: The same as /health
    routeConfigurationId: http
    from:
      uri: platform-http:/healthz?traffic=PROBE
      steps:
        - bean: {ref: healthApi, method: health}
        - to: direct:reply

- route:
    id: http-health-live
    description: The same as /livez
    routeConfigurationId: http
    from:
      uri: platform-http:/health/live?traffic=PROBE
      steps:
        - bean: {ref: healthApi, method: live}
        - to: direct:reply

- route:
    id: http-health-diag
    description: The state and the recent log, as text
    routeConfigurationId: http
    from:
      uri: platform-http:/health/diag?traffic=PROBE
      steps:
        - bean: {ref: access, method: requireTokenIfSet}
        - bean: {ref: healthApi, method: diagnostics}
        - to: direct:reply

- route:
    id: http-ready
    description: Whether the database answers and the mirror is whole
    routeConfigurationId: http
    from:
      uri: platform-http:/ready?traffic=READINESS
      steps:
        - doTry:
            steps:
              - bean: {ref: statusApi, method: read}
              - to: jdbc:reader
              - bean: {ref: statusApi, method: ready}
            doCatch:
              - exception: [java.sql.SQLException]
                steps:
                  - bean: {ref: statusApi, method: notReady}
        - to: direct:reply

- route:
    id: http-status
    description: Progress against the chain
    routeConfigurationId: http
    from:
      uri: platform-http:/status?traffic=QUERY
      steps:
        - bean: {ref: statusApi, method: read}
        - to: jdbc:api
        - bean: {ref: statusApi, method: status}
        - to: direct:reply

- route:
    id: http-metrics
    description: Prometheus metrics
    routeConfigurationId: http
    from:
      uri: platform-http:/metrics?traffic=PROBE
      steps:
        - bean: {ref: access, method: requireTokenIfSet}
        - bean: {ref: healthApi, method: metrics}
        - to: direct:reply

- route:
    id: http-index
    description: The service's name and routes
    routeConfigurationId: http
    from:
      uri: platform-http:/
      steps:
        - bean: {ref: docsApi, method: index}
        - to: direct:reply

- route:
    id: http-docs
    description: Swagger UI
    routeConfigurationId: http
    from:
      uri: platform-http:/docs
      steps:
        - bean: {ref: docsApi, method: file}
        - to: direct:reply

- route:
    id: http-docs-file
    description: The OpenAPI document, and Swagger UI's files
    routeConfigurationId: http
    from:
      uri: platform-http:/docs/{file}
      steps:
        - bean: {ref: docsApi, method: file}
        - to: direct:reply

- route:
    id: http-ui
    description: The dashboard
    routeConfigurationId: http
    from:
      uri: platform-http:/ui
      steps:
        - bean: {ref: docsApi, method: dashboard}
        - to: direct:reply

- route:
    id: http-ui-file
    description: The dashboard's scripts and styles
    routeConfigurationId: http
    from:
      uri: platform-http:/ui/{file}?traffic=FILE
      steps:
        - bean: {ref: docsApi, method: dashboard}
        - to: direct:reply
