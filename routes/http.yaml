# The probes, and the route through which every answer leaves.

- route:
    id: http-health
    description: Whether polling and delivery work, and if not, why
    from:
      uri: platform-http:/health
      steps:
        - bean: {ref: healthApi, method: health}
        - to: direct:reply

- route:
    id: http-livez
    description: Whether the process answers at all
    from:
      uri: platform-http:/livez
      steps:
        - bean: {ref: healthApi, method: live}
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
