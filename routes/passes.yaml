# Missing ledgers are read from the RPC or a lake, and take the steps of batch.yaml. Each exchange is one pass. The service
# and `relay backfill` both load this file.

- route:
    id: read-history
    description: Reads its ledgers once for every watch, and commits a batch at a time with the ledgers that it covers
    errorHandler:
      deadLetterChannel:
        deadLetterUri: bean:passSteps?method=failed
    from:
      uri: seda:read-history?pollTimeout=100
      steps:
        - onCompletion:
            steps:
              - bean: {ref: passSteps, method: release}
        - setProperty: {name: pass, simple: "${body}"}
        - threads: {executorService: workers}
        - loop:
            doWhile: true
            method: {ref: passSteps, method: hasMore}
            steps:
              - setProperty:
                  id: read-ledgers
                  name: batch
                  method: {ref: passSteps, method: read}
              - to: direct:decode-page
              - policy:
                  ref: passSteps
                  steps:
                    - to: {id: commit-history, uri: "direct:finish-batch"}
