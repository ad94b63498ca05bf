openapi: 3.1.0
info:
  title: Soroban Relay
  version: "RELAY_VERSION"
  summary: Events and state of Soroban contracts, read from the relay's database.
  description: Integers wider than 32 bits are decimal strings. The stream routes exist while STREAM_CONTRACT_ID is set. A caller with no token sees only the public definitions.
  license: {name: Apache-2.0, identifier: Apache-2.0}

security: [{}, {apiToken: []}, {opsToken: []}]

paths:
  /:
    get:
      operationId: getIndex
      tags: [service]
      summary: The service's name and routes
      responses:
        "200": {description: The index, content: {application/json: {schema: {$ref: "#/components/schemas/Index"}}}}
  /health:
    get:
      operationId: getHealth
      tags: [service]
      summary: Whether polling and delivery work, and if not, why
      description: Never reads the database. With the mirror on and Mimir off it answers 200 whatever it reports. Only the operator sees the text of a database error, of a refused edit and of the trouble of a destination.
      security: [{}, {opsToken: []}]
      responses:
        "200": {description: The report, content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
        "503": {description: Degraded or stopped, content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
  /health/diag:
    get:
      operationId: getDiagnostics
      tags: [service]
      summary: The state and the recent log; without OPS_TOKEN, only on a loopback bind
      security: [{}, {opsToken: []}]
      responses:
        "200": {description: The report, content: {text/plain: {schema: {type: string}}}}
        "404": {description: Not served with these settings, content: {application/json: {schema: {$ref: "#/components/schemas/ApiError"}}}}
        default: {$ref: "#/components/responses/Error"}
  /livez:
    get:
      operationId: getLiveness
      tags: [service]
      summary: Whether the process answers at all
      responses:
        "200": {description: Alive, content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
  /ready:
    get:
      operationId: getReadiness
      tags: [service]
      summary: Whether the database answers and the mirror is whole
      responses:
        "200": {description: Ready, content: {application/json: {schema: {$ref: "#/components/schemas/Ready"}}}}
        "503": {description: Not ready, content: {application/json: {schema: {$ref: "#/components/schemas/Ready"}}}}
  /status:
    get:
      operationId: getStatus
      tags: [service]
      summary: Progress of the stream contract, or else of the contract furthest behind
      responses:
        "200": {description: As of the last poll, content: {application/json: {schema: {$ref: "#/components/schemas/IndexerStatus"}}}}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      operationId: getMetrics
      tags: [service]
      summary: Prometheus metrics
      security: [{}, {opsToken: []}]
      responses:
        "200": {description: Text exposition format, content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /ui:
    get:
      operationId: getDashboard
      tags: [service]
      summary: The dashboard
      responses:
        "200": {description: A web page, content: {text/html: {schema: {type: string}}}}
  /docs:
    get:
      operationId: getDocs
      tags: [service]
      summary: Swagger UI; the document itself is at /docs/json and /docs/yaml
      responses:
        "200": {description: A web page, content: {text/html: {schema: {type: string}}}}
  /events:
    get:
      operationId: listEvents
      tags: [events]
      summary: Stored events in chain order, newest first
      description: A page is bounded in bytes too, so it can be shorter than limit. Only a null nextCursor marks the last.
      parameters:
        - {$ref: "#/components/parameters/Contract"}
        - {$ref: "#/components/parameters/ContractId"}
        - {$ref: "#/components/parameters/Name"}
        - {$ref: "#/components/parameters/EventAddress"}
        - {$ref: "#/components/parameters/TxHash"}
        - {$ref: "#/components/parameters/Since"}
        - {$ref: "#/components/parameters/Until"}
        - {$ref: "#/components/parameters/Subject"}
        - {$ref: "#/components/parameters/FieldFilters"}
        - {$ref: "#/components/parameters/FromLedger"}
        - {$ref: "#/components/parameters/ToLedger"}
        - {name: order, in: query, schema: {type: string, enum: [asc, desc], default: desc}}
        - {name: limit, in: query, description: "A larger value gives 1,000", schema: {type: integer, minimum: 1, default: 50}}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        "200": {description: One page, content: {application/json: {schema: {$ref: "#/components/schemas/EventPage"}}}}
        default: {$ref: "#/components/responses/Error"}
  /events/stream:
    get:
      operationId: followEvents
      tags: [events]
      summary: Events as they are stored, as Server-Sent Events
      description: |
        The reply never ends, so try it in a terminal: `curl -N http://127.0.0.1:8787/events/stream`, with this relay's address.
        Each message's data is an Event. A message of the type gap says that events which the filter selects were deleted unsent.
      parameters:
        - {$ref: "#/components/parameters/Contract"}
        - {$ref: "#/components/parameters/ContractId"}
        - {$ref: "#/components/parameters/Name"}
        - {$ref: "#/components/parameters/EventAddress"}
        - {$ref: "#/components/parameters/TxHash"}
        - {$ref: "#/components/parameters/Since"}
        - {$ref: "#/components/parameters/Until"}
        - {$ref: "#/components/parameters/Subject"}
        - {$ref: "#/components/parameters/FieldFilters"}
        - {$ref: "#/components/parameters/FromLedger"}
        - {$ref: "#/components/parameters/ToLedger"}
        - {name: Last-Event-ID, in: header, description: Resume after this id, schema: {type: [integer, string]}}
        - {name: after, in: query, description: The same when the header is absent, schema: {type: [integer, string]}}
      responses:
        "200": {description: The feed, content: {text/event-stream: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /events.csv:
    get:
      operationId: exportEvents
      tags: [events]
      summary: A whole selection of events, for a spreadsheet
      description: Amounts have their decimals. A number past 15 digits, and text that could be a formula, gets a leading apostrophe.
      parameters:
        - {$ref: "#/components/parameters/Contract"}
        - {$ref: "#/components/parameters/ContractId"}
        - {$ref: "#/components/parameters/Name"}
        - {$ref: "#/components/parameters/EventAddress"}
        - {$ref: "#/components/parameters/TxHash"}
        - {$ref: "#/components/parameters/Since"}
        - {$ref: "#/components/parameters/Until"}
        - {$ref: "#/components/parameters/Subject"}
        - {$ref: "#/components/parameters/FieldFilters"}
        - {$ref: "#/components/parameters/FromLedger"}
        - {$ref: "#/components/parameters/ToLedger"}
        - {name: order, in: query, schema: {type: string, enum: [asc, desc], default: desc}}
        - {name: limit, in: query, description: "There is none by default", schema: {type: integer, minimum: 1}}
      responses:
        "200":
          description: A column for each field
          content:
            text/csv:
              schema: {type: string}
              example: |
                id,contract,contractId,ledger,closedAt,txHash,name,from,to,amount,topics,value,inSuccessfulContractCall
                0270982320067575808-0000000000,usdc,CCW67TSZV3SSS2HXMBQ5JFGCKJNXKZM7UQUWUZPUTHXSTZLEO7SJMI75,63092988,2026-06-19T12:00:05.000Z,9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08,transfer,GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6,GDRHFXXM3ZZA77DXHV5GVANNVO6DM3GLWZG2LK63NMTPKLGT7FJMXEUL,12.5000000,,,true
        default: {$ref: "#/components/responses/Error"}
  /tables:
    get:
      operationId: listTables
      tags: [events]
      summary: The tables that definitions declare, with their columns
      responses:
        "200": {description: The tables, content: {application/json: {schema: {$ref: "#/components/schemas/Tables"}}}}
        default: {$ref: "#/components/responses/Error"}
  /tables/{contract}/{table}:
    get:
      operationId: listRows
      tags: [events]
      summary: A page of one table
      parameters:
        - {$ref: "#/components/parameters/TableContract"}
        - {$ref: "#/components/parameters/Table"}
        - {$ref: "#/components/parameters/TableFilters"}
        - {$ref: "#/components/parameters/TableOrder"}
        - {name: limit, in: query, description: "A larger value gives 1,000", schema: {type: integer, minimum: 1, default: 50}}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TablePage"}
              example:
                rows: [{holder: GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6, balance: "125000000", received: 3}]
                nextCursor: null
                fromLedger: 63000000
                throughLedger: 63092990
                missing: []
                state: live
        default: {$ref: "#/components/responses/Error"}
  /tables/{contract}/{table}.csv:
    get:
      operationId: exportRows
      tags: [events]
      summary: All of one table, for a spreadsheet
      parameters:
        - {$ref: "#/components/parameters/TableContract"}
        - {$ref: "#/components/parameters/Table"}
        - {$ref: "#/components/parameters/TableFilters"}
        - {$ref: "#/components/parameters/TableOrder"}
        - {name: limit, in: query, description: "There is none by default", schema: {type: integer, minimum: 1}}
      responses:
        "200": {description: Its rows, content: {text/csv: {schema: {type: string}, example: "day,volume,transfers\n2026-06-19,1250.5000000,42\n"}}}
        default: {$ref: "#/components/responses/Error"}
  /tables/{contract}/{table}/stream:
    get:
      operationId: followRows
      tags: [events]
      summary: A table's rows and then its changes, as Server-Sent Events
      description: |
        The reply never ends, so try it in a terminal, with `curl -N`. A message of the type row has a row that is new or has changed, and removed has
        the keys of one that is gone or is no longer selected. ready says that the rows are whole, state that the table's state has changed, and reset that the client must forget its rows.
      parameters:
        - {$ref: "#/components/parameters/TableContract"}
        - {$ref: "#/components/parameters/Table"}
        - {$ref: "#/components/parameters/TableFilters"}
        - {name: Last-Event-ID, in: header, description: Resume after this id, schema: {type: string}}
        - {name: after, in: query, description: The same when the header is absent, schema: {type: string}}
      responses:
        "200": {description: The feed, content: {text/event-stream: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /events/names:
    get:
      operationId: listEventNames
      tags: [events]
      summary: The names that stored events have; the first 1,000 in byte order
      responses:
        "200":
          description: The names
          content:
            application/json:
              schema: {type: object, required: [names, more], properties: {names: {type: array, items: {type: string}}, more: {type: boolean}}}
              example: {names: [burn, mint, transfer], more: false}
        default: {$ref: "#/components/responses/Error"}
  /events/failed:
    get:
      operationId: listFailedEvents
      tags: [events]
      summary: One definition's events that could not be decoded or applied, oldest first and 50 a page
      security: [{opsToken: []}]
      parameters:
        - {name: contract, in: query, required: true, description: A name from /contracts, schema: {type: string}}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                type: object
                required: [failures, nextCursor]
                properties:
                  nextCursor: {$ref: "#/components/schemas/MaybeText"}
                  failures:
                    type: array
                    items:
                      type: object
                      required: [id, contractId, ledger, closedAt, reason, attempts]
                      properties:
                        id: {type: string}
                        contractId: {type: string}
                        ledger: {type: integer}
                        closedAt: {$ref: "#/components/schemas/MaybeText"}
                        reason: {type: string}
                        attempts: {type: integer}
              example:
                failures:
                  - id: 0270982320067575808-0000000000
                    contractId: CCW67TSZV3SSS2HXMBQ5JFGCKJNXKZM7UQUWUZPUTHXSTZLEO7SJMI75
                    ledger: 63092988
                    closedAt: "2026-06-19T12:00:00.000Z"
                    reason: amount is missing
                    attempts: 1
                nextCursor: null
        default: {$ref: "#/components/responses/Error"}
  /events/activity:
    get:
      operationId: getActivity
      tags: [events]
      summary: Counts of events over the latest ledgers, in sixty buckets, up to four seconds old
      parameters: [{name: ledgers, in: query, schema: {type: integer, enum: [120, 720, 17280], default: 720}}]
      responses:
        "200": {description: The counts, content: {application/json: {schema: {$ref: "#/components/schemas/Activity"}}}}
        default: {$ref: "#/components/responses/Error"}
  /contracts:
    get:
      operationId: listContracts
      tags: [events]
      summary: What is followed, with positions and lag
      responses:
        "200": {description: The contracts, content: {application/json: {schema: {$ref: "#/components/schemas/Contracts"}}}}
        default: {$ref: "#/components/responses/Error"}
  /alerts:
    get:
      operationId: listAlerts
      tags: [events]
      summary: Each named alert, with its state
      security: [{opsToken: []}]
      responses:
        "200": {description: The alerts, content: {application/json: {schema: {$ref: "#/components/schemas/Alerts"}}}}
        default: {$ref: "#/components/responses/Error"}
  /alerts/firings:
    get:
      operationId: listFirings
      tags: [events]
      summary: The firings that are kept, newest first
      description: Each alert keeps its latest 1,000, for as long as events are kept.
      security: [{opsToken: []}]
      parameters:
        - {name: contract, in: query, description: A definition's name, schema: {type: string}}
        - {name: alert, in: query, description: An alert's name, schema: {type: string}}
        - {name: limit, in: query, description: A larger value gives 200, schema: {type: integer, default: 20}}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        "200": {description: One page, content: {application/json: {schema: {$ref: "#/components/schemas/FiringPage"}}}}
        default: {$ref: "#/components/responses/Error"}
  /alerts/firings/{id}:
    get:
      operationId: getFiring
      tags: [events]
      summary: One firing
      security: [{opsToken: []}]
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      responses:
        "200": {description: The firing, content: {application/json: {schema: {$ref: "#/components/schemas/Firing"}}}}
        default: {$ref: "#/components/responses/Error"}
  /lists/{list}:
    get:
      operationId: getList
      tags: [lists]
      summary: The addresses of a managed list, in order
      security: [{opsToken: []}]
      parameters:
        - {$ref: "#/components/parameters/List"}
        - {name: limit, in: query, description: A larger value gives 1000, schema: {type: integer, default: 1000}}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        "200": {description: One page, content: {application/json: {schema: {$ref: "#/components/schemas/ListPage"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: changeList
      tags: [lists]
      summary: Adds and removes up to 1,000 addresses, all or none
      security: [{opsToken: []}]
      parameters:
        - {$ref: "#/components/parameters/List"}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                add: {type: array, items: {$ref: "#/components/schemas/Address"}}
                remove: {type: array, items: {$ref: "#/components/schemas/Address"}}
      responses:
        "200": {$ref: "#/components/responses/ListChange"}
        default: {$ref: "#/components/responses/Error"}
  /lists/{list}/{address}:
    put:
      operationId: addToList
      tags: [lists]
      summary: Adds one address
      security: [{opsToken: []}]
      parameters:
        - {$ref: "#/components/parameters/List"}
        - {name: address, in: path, required: true, schema: {$ref: "#/components/schemas/Address"}}
      responses:
        "200": {$ref: "#/components/responses/ListChange"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: removeFromList
      tags: [lists]
      summary: Removes one address
      security: [{opsToken: []}]
      parameters:
        - {$ref: "#/components/parameters/List"}
        - {name: address, in: path, required: true, schema: {$ref: "#/components/schemas/Address"}}
      responses:
        "200": {$ref: "#/components/responses/ListChange"}
        default: {$ref: "#/components/responses/Error"}
  /destinations:
    get:
      operationId: listDestinations
      tags: [service]
      summary: Each destination and sink, with its backlog and last error
      description: The counts of messages are a second or so old, and more when there are very many. Only the leader knows a sink's error.
      security: [{opsToken: []}]
      responses:
        "200": {description: The destinations, content: {application/json: {schema: {$ref: "#/components/schemas/Destinations"}}}}
        default: {$ref: "#/components/responses/Error"}
  /streams:
    get:
      operationId: listStreams
      tags: [streams]
      summary: Streams, highest id first
      parameters:
        - {name: sender, in: query, description: A G or C address in any letter case, schema: {type: string}}
        - {name: recipient, in: query, schema: {type: string}}
        - {name: token, in: query, schema: {type: string}}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/StreamStatus"}}
        - {name: cancelled, in: query, schema: {type: boolean}}
        - {name: ids, in: query, description: Up to 100 ids separated by commas, schema: {type: string}}
        - {name: minAmount, in: query, description: "Least totalAmount, in decimal digits", schema: {type: string}}
        - {name: maxAmount, in: query, description: "Greatest totalAmount, in decimal digits", schema: {type: string}}
        - {name: limit, in: query, description: A larger value gives 100, schema: {type: integer, default: 50}}
        - {name: offset, in: query, description: Ignored with a cursor, schema: {type: integer, default: 0, maximum: 10000}}
        - {$ref: "#/components/parameters/Cursor"}
        - {name: includeTotal, in: query, description: Count all that match the filter, schema: {type: boolean}}
      responses:
        "200": {description: One page, content: {application/json: {schema: {$ref: "#/components/schemas/StreamListResponse"}}}}
        default: {$ref: "#/components/responses/Error"}
  /streams/summary:
    get:
      operationId: getStreamSummary
      tags: [streams]
      summary: Exact counts and sums for each status, over all tokens
      responses:
        "200": {description: The totals, content: {application/json: {schema: {$ref: "#/components/schemas/StreamSummaryResponse"}}}}
        default: {$ref: "#/components/responses/Error"}
  /streams/{id}:
    get:
      operationId: getStream
      tags: [streams]
      summary: One stream
      parameters:
        - {$ref: "#/components/parameters/StreamId"}
        - name: at
          in: query
          description: Unix seconds. Vesting and status are worked out for that time from today's record, so withdrawn is today's
          schema: {type: string}
      responses:
        "200": {description: The stream, content: {application/json: {schema: {$ref: "#/components/schemas/StreamView"}}}}
        "404": {description: No stream has that id, content: {application/json: {schema: {$ref: "#/components/schemas/ApiError"}}}}
        default: {$ref: "#/components/responses/Error"}
  /streams/{id}/events:
    get:
      operationId: listStreamEvents
      tags: [streams]
      summary: One stream's stored events, oldest first
      description: A page holds up to 5,000 events. The Link header gives the next.
      parameters:
        - {$ref: "#/components/parameters/StreamId"}
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/Kind"}}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        "200": {description: The events, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/StreamEvent"}}}}}
        "404": {description: No stream has that id, content: {application/json: {schema: {$ref: "#/components/schemas/ApiError"}}}}
        default: {$ref: "#/components/responses/Error"}
  /tokens/{address}:
    get:
      operationId: getToken
      tags: [streams]
      summary: The decimals and symbol of a token that streams are in
      parameters: [{name: address, in: path, required: true, schema: {type: string}}]
      responses:
        "200": {description: As they were read from the chain, content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}}
        "404": {description: They have not been read, content: {application/json: {schema: {$ref: "#/components/schemas/ApiError"}}}}
        default: {$ref: "#/components/responses/Error"}
  /accounts/{address}/summary:
    get:
      operationId: getAccountSummary
      tags: [streams]
      summary: Sums of the streams to and from one address, over all tokens
      parameters: [{name: address, in: path, required: true, schema: {type: string}}]
      responses:
        "200": {description: The sums, content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    opsToken: {type: http, scheme: bearer, description: "OPS_TOKEN. While that is unset, a direct request to a loopback server needs none"}
    apiToken: {type: http, scheme: bearer, description: One of API_TOKENS}
  parameters:
    StreamId: {name: id, in: path, required: true, description: Decimal digits, schema: {type: string}, example: "0"}
    Contract: {name: contract, in: query, description: "Names or contract ids, repeated or with commas", schema: {type: string}}
    ContractId: {name: contractId, in: query, description: "The contracts that emitted them, repeated or with commas", schema: {type: string}}
    Name: {name: name, in: query, description: "Each event's key in its definition, or else its first topic; repeated or with commas", schema: {type: string}}
    EventAddress: {name: address, in: query, description: "Anywhere in the topics or value, in any letter case", schema: {type: string}}
    TxHash: {name: txHash, in: query, description: "64 hex digits, in any letter case", schema: {type: string}}
    Since: {name: since, in: query, description: "Inclusive: 2026-06-19T12:00:00Z, 2026-06-19 or Unix seconds", schema: {type: string}}
    Until: {name: until, in: query, description: "Exclusive, in the same forms", schema: {type: string}}
    TableContract: {name: contract, in: path, required: true, description: The definition's name, schema: {type: string}, example: usdc}
    Table: {name: table, in: path, required: true, schema: {type: string}, example: holders}
    TableFilters: {name: filters, in: query, description: "Each a parameter of its own: a column, as in owner, or a column and an operator, as in balance.atLeast", style: form, explode: true, schema: {type: object, additionalProperties: {type: string}}, example: {}}
    FieldFilters: {name: filters, in: query, description: "With one contract. Each a parameter of its own, as in fields.to or fields.amount.atLeast", style: form, explode: true, schema: {type: object, additionalProperties: {type: string}}, example: {}}
    TableOrder: {name: order, in: query, description: "The name of one of the table's columns, with - before it for the greatest first. By default, the key", schema: {type: string}}
    Subject: {name: subject, in: query, description: The value of the field that the definition names as subject, schema: {type: string}}
    FromLedger: {name: fromLedger, in: query, description: Inclusive, schema: {type: integer}}
    ToLedger: {name: toLedger, in: query, description: Inclusive, schema: {type: integer}}
    List: {name: list, in: path, required: true, description: "The name that a definition gives it under `lists`", schema: {type: string}}
    Cursor: {name: cursor, in: query, description: From the previous page, schema: {type: string}}
  responses:
    ListChange:
      description: The change is stored
      content:
        application/json:
          schema:
            type: object
            required: [fromLedger, added, removed]
            properties:
              fromLedger: {type: integer, description: Every movement of an added address from this ledger on is stored and announced}
              added: {type: integer, description: How many were not in the list before}
              removed: {type: integer}
    Error:
      description: A bad request (400), too many from one address (429), or a database that is unavailable, busy or too slow (503)
      content: {application/json: {schema: {$ref: "#/components/schemas/ApiError"}}}
  schemas:
    Digits: {type: string, pattern: "^(0|[1-9][0-9]*)$"}
    MaybeText: {type: [string, "null"]}
    MaybeCount: {type: [integer, "null"], minimum: 0}
    Address: {type: string, pattern: "^[GCMWBL][A-Z2-7]+$"}
    StreamStatus: {type: string, enum: [pending, streaming, completed, cancelled]}
    Kind: {type: string, enum: [created, withdrawn, cancelled, topped_up, recipient_transferred]}
    ApiError:
      type: object
      required: [code, error, requestId]
      properties:
        code: {type: string, enum: [VALIDATION_ERROR, NOT_FOUND, RATE_LIMITED, REQUEST_ERROR, INTERNAL_SERVER_ERROR]}
        error: {type: string}
        requestId: {type: string}
      examples:
        - {code: VALIDATION_ERROR, error: invalid cursor, requestId: 0b9c6f0e-5d5c-4a53-9d0c-6a1f6f0c2b7e}
    Index:
      type: object
      required: [name, version, description, endpoints]
      properties:
        name: {type: string}
        version: {type: string}
        description: {type: string}
        endpoints:
          type: array
          items:
            type: object
            required: [method, path, description]
            properties: {method: {type: string}, path: {type: string}, description: {type: string}}
      examples:
        - {name: soroban-relay, version: RELAY_VERSION, description: Events and state of Soroban contracts, endpoints: [{method: GET, path: /events, description: Stored events}]}
    Health:
      type: object
      required: [ok, status, service, version, checkedAt]
      properties:
        ok: {type: boolean}
        status: {type: string, enum: [ok, degraded, stopped, live]}
        service: {type: string}
        version: {type: string}
        checkedAt: {type: string, format: date-time}
        network: {type: string}
        uptimeMs: {type: integer}
        role: {type: string, enum: [leader, standby, api]}
        problems: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}, description: What needs attention but does not degrade the status}
        poller: {type: object}
        config: {type: object, description: Where each setting came from; never its value}
      examples:
        - {ok: true, status: ok, service: mimir-telegram-bot, version: RELAY_VERSION, checkedAt: "2026-06-19T12:00:05.000Z", network: mainnet, uptimeMs: 86400000, role: leader, problems: [], warnings: []}
    Ready:
      type: object
      required: [status, database]
      properties:
        status: {type: string, enum: [ready, not_ready]}
        database: {type: string, enum: [up, down]}
        indexer: {type: object, required: [lagLedgers], properties: {lagLedgers: {$ref: "#/components/schemas/MaybeCount"}}}
        error: {type: string}
      examples:
        - {status: ready, database: up, indexer: {lagLedgers: 2}}
    IndexerStatus:
      type: object
      required: [indexer, chain, lagLedgers, scanLagLedgers, failedEventCount]
      properties:
        indexer:
          type: object
          required: [initialized, lastLedger, cursor, updatedAt]
          properties:
            initialized: {type: boolean}
            lastLedger: {type: integer, description: "The last event's ledger, or the one before reading began"}
            cursor: {$ref: "#/components/schemas/MaybeText"}
            updatedAt: {$ref: "#/components/schemas/MaybeText"}
        chain: {type: object, required: [latestLedger], properties: {latestLedger: {type: integer}}}
        lagLedgers: {$ref: "#/components/schemas/MaybeCount", description: The tip minus lastLedger; it grows on a quiet contract}
        scanLagLedgers: {$ref: "#/components/schemas/MaybeCount", description: The tip minus the cursor's ledger; alert on this}
        failedEventCount: {type: integer}
      examples:
        - indexer: {initialized: true, lastLedger: 63092988, cursor: "0270982320067575808-0000000000", updatedAt: "2026-06-19T12:00:05.000Z"}
          chain: {latestLedger: 63092990}
          lagLedgers: 2
          scanLagLedgers: 0
          failedEventCount: 0
    StreamView:
      type: object
      required: [id, sender, recipient, token, totalAmount, withdrawn, vested, withdrawable, locked, progress, startTime, endTime, cliffTime, cancelled, status]
      properties:
        id: {$ref: "#/components/schemas/Digits"}
        sender: {$ref: "#/components/schemas/Address"}
        recipient: {$ref: "#/components/schemas/Address"}
        token: {$ref: "#/components/schemas/Address"}
        totalAmount: {$ref: "#/components/schemas/Digits"}
        withdrawn: {$ref: "#/components/schemas/Digits"}
        vested: {$ref: "#/components/schemas/Digits"}
        withdrawable: {$ref: "#/components/schemas/Digits"}
        locked: {$ref: "#/components/schemas/Digits"}
        progress: {type: integer, minimum: 0, maximum: 10000, description: Basis points vested}
        startTime: {$ref: "#/components/schemas/Digits"}
        endTime: {$ref: "#/components/schemas/Digits"}
        cliffTime: {$ref: "#/components/schemas/Digits"}
        cancelled: {type: boolean}
        status: {$ref: "#/components/schemas/StreamStatus"}
      examples:
        - id: "7"
          sender: GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6
          recipient: GDRHFXXM3ZZA77DXHV5GVANNVO6DM3GLWZG2LK63NMTPKLGT7FJMXEUL
          token: CCW67TSZV3SSS2HXMBQ5JFGCKJNXKZM7UQUWUZPUTHXSTZLEO7SJMI75
          totalAmount: "8000000000"
          withdrawn: "500000000"
          vested: "2000000000"
          withdrawable: "1500000000"
          locked: "6000000000"
          progress: 2500
          startTime: "1781863200"
          endTime: "1781892000"
          cliffTime: "1781863200"
          cancelled: false
          status: streaming
    StreamListResponse:
      type: object
      required: [streams, limit, offset]
      properties:
        ignoredParameters: {$ref: "#/components/schemas/Ignored"}
        streams: {type: array, items: {$ref: "#/components/schemas/StreamView"}}
        total: {type: integer}
        nextCursor: {type: string, description: Absent on the last page}
        limit: {type: integer}
        offset: {type: integer}
      examples:
        - streams:
            - id: "7"
              sender: GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6
              recipient: GDRHFXXM3ZZA77DXHV5GVANNVO6DM3GLWZG2LK63NMTPKLGT7FJMXEUL
              token: CCW67TSZV3SSS2HXMBQ5JFGCKJNXKZM7UQUWUZPUTHXSTZLEO7SJMI75
              totalAmount: "8000000000"
              withdrawn: "500000000"
              vested: "2000000000"
              withdrawable: "1500000000"
              locked: "6000000000"
              progress: 2500
              startTime: "1781863200"
              endTime: "1781892000"
              cliffTime: "1781863200"
              cancelled: false
              status: streaming
          limit: 50
          offset: 0
    Totals:
      type: object
      required: [count, totalAmount, withdrawn]
      properties:
        count: {type: integer}
        totalAmount: {$ref: "#/components/schemas/Digits"}
        withdrawn: {$ref: "#/components/schemas/Digits"}
      examples:
        - {count: 1, totalAmount: "8000000000", withdrawn: "500000000"}
    StreamSummaryResponse:
      type: object
      required: [pending, streaming, completed, cancelled]
      properties:
        pending: {$ref: "#/components/schemas/Totals"}
        streaming: {$ref: "#/components/schemas/Totals"}
        completed: {$ref: "#/components/schemas/Totals"}
        cancelled: {$ref: "#/components/schemas/Totals"}
    Direction:
      type: object
      required: [count, totalAmount, total, withdrawn, vested, withdrawable]
      properties:
        count: {type: integer}
        totalAmount: {$ref: "#/components/schemas/Digits"}
        total: {$ref: "#/components/schemas/Digits"}
        withdrawn: {$ref: "#/components/schemas/Digits"}
        vested: {$ref: "#/components/schemas/Digits"}
        withdrawable: {$ref: "#/components/schemas/Digits"}
      examples:
        - {count: 1, totalAmount: "8000000000", total: "8000000000", withdrawn: "500000000", vested: "2000000000", withdrawable: "1500000000"}
    Account:
      type: object
      required: [incoming, outgoing]
      properties:
        incoming: {$ref: "#/components/schemas/Direction"}
        outgoing: {$ref: "#/components/schemas/Direction"}
    StreamEvent:
      type: object
      required: [eventId, kind, streamId, ledger, txHash, sender, recipient, token, totalAmount, amount, recipientAmount, senderRefund, startTime, endTime, cliffTime, closedAt]
      properties:
        eventId: {type: string}
        kind: {$ref: "#/components/schemas/Kind"}
        streamId: {$ref: "#/components/schemas/Digits"}
        ledger: {type: integer}
        txHash: {type: string}
        sender: {$ref: "#/components/schemas/MaybeText"}
        recipient: {$ref: "#/components/schemas/MaybeText", description: "After a transfer, the new one"}
        token: {$ref: "#/components/schemas/MaybeText"}
        totalAmount: {$ref: "#/components/schemas/MaybeText", description: "After a top-up, the new total"}
        amount: {$ref: "#/components/schemas/MaybeText", description: Withdrawn or added}
        recipientAmount: {$ref: "#/components/schemas/MaybeText"}
        senderRefund: {$ref: "#/components/schemas/MaybeText"}
        startTime: {$ref: "#/components/schemas/MaybeText"}
        endTime: {$ref: "#/components/schemas/MaybeText"}
        cliffTime: {$ref: "#/components/schemas/MaybeText"}
        closedAt: {$ref: "#/components/schemas/MaybeText", description: Unix seconds}
      examples:
        - eventId: "0270982320067575808-0000000000"
          kind: withdrawn
          streamId: "7"
          ledger: 63092988
          txHash: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
          sender: null
          recipient: GDRHFXXM3ZZA77DXHV5GVANNVO6DM3GLWZG2LK63NMTPKLGT7FJMXEUL
          token: null
          totalAmount: null
          amount: "500000000"
          recipientAmount: null
          senderRefund: null
          startTime: null
          endTime: null
          cliffTime: null
          closedAt: "1781870405"
    Event:
      type: object
      required: [id, contract, contractId, ledger, closedAt, txHash, name, topics, value]
      properties:
        id: {type: string}
        contract: {type: string, description: "The definition's name, or else the id"}
        contractId: {$ref: "#/components/schemas/Address"}
        ledger: {type: integer}
        closedAt: {$ref: "#/components/schemas/MaybeText", description: ISO 8601}
        txHash: {type: string}
        name: {$ref: "#/components/schemas/MaybeText"}
        topics: {type: [array, "null"], description: "Null, like value, when the XDR cannot be read"}
        value: {}
        fields: {type: object, additionalProperties: true, description: Present when a definition matched. Amounts are in base units}
        units: {type: object, additionalProperties: true, description: "By field, the decimals and symbol of its amounts, on an event that names their token"}
        entry:
          type: object
          description: Present on a storage change
          properties:
            change: {enum: [created, updated, removed, restored]}
        previous: {type: [object, "null"], additionalProperties: true, description: "Present on a storage change and a reading. The fields as they were before, or null"}
        call:
          type: object
          description: Present on a call
          properties:
            source: {$ref: "#/components/schemas/MaybeText", description: The account that sent the operation}
            caller: {$ref: "#/components/schemas/MaybeText", description: "The calling contract, or null for a transaction's own call"}
            failed: {type: boolean, description: Whether it or a call above it failed}
            error: {$ref: "#/components/schemas/MaybeText"}
        malformed: {type: string, description: "Present when it does not fit its definition, with the reason"}
        inSuccessfulContractCall: {const: false, description: Present only on the event of a call that failed}
    EventPage:
      type: object
      required: [events, nextCursor]
      properties:
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
        nextCursor: {$ref: "#/components/schemas/MaybeText", description: Null on the last page}
        incomplete: {type: boolean, description: Present while some stored events cannot be searched by address or transaction yet}
        warning: {type: string}
        ignoredParameters: {$ref: "#/components/schemas/Ignored"}
      examples:
        - events:
            - id: "0270982320067575808-0000000000"
              contract: usdc
              contractId: CCW67TSZV3SSS2HXMBQ5JFGCKJNXKZM7UQUWUZPUTHXSTZLEO7SJMI75
              ledger: 63092988
              closedAt: "2026-06-19T12:00:05.000Z"
              txHash: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
              name: transfer
              topics: [transfer, GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6, GDRHFXXM3ZZA77DXHV5GVANNVO6DM3GLWZG2LK63NMTPKLGT7FJMXEUL]
              value: "125000000"
              fields: {from: GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6, to: GDRHFXXM3ZZA77DXHV5GVANNVO6DM3GLWZG2LK63NMTPKLGT7FJMXEUL, amount: "125000000", to_muxed_id: null}
          nextCursor: null
    Ignored:
      type: array
      items: {type: string}
      description: The parameters that the route does not know. Any reply that is an object can have it
    Ranges:
      type: array
      description: Ledgers that could not be read, both ends included
      items: {type: object, required: [from, to], properties: {from: {type: integer}, to: {type: integer}}}
    TableState: {type: string, enum: [live, building, rebuilding, blocked, stale]}
    TablePage:
      type: object
      required: [rows, nextCursor, fromLedger, throughLedger, missing, state]
      properties:
        rows: {type: array, items: {type: object, additionalProperties: true}, description: "Wide integers are decimal strings, in base units"}
        units: {type: array, items: {type: object, additionalProperties: true}, description: "For a table whose amounts' token differs from row to row: each row's decimals and symbol, by column. A table of wallets has one pair for the row"}
        nextCursor: {$ref: "#/components/schemas/MaybeText"}
        fromLedger: {$ref: "#/components/schemas/MaybeCount", description: "Where the sums begin. One is a balance only if that is the contract's first ledger and nothing is missing"}
        throughLedger: {$ref: "#/components/schemas/MaybeCount"}
        missing: {$ref: "#/components/schemas/Ranges"}
        failedEventCount: {type: integer, description: Events that its rules read and that could not be decoded}
        state: {$ref: "#/components/schemas/TableState"}
        warning: {type: string}
        ignoredParameters: {$ref: "#/components/schemas/Ignored"}
    Tables:
      type: object
      required: [tables]
      properties:
        tables:
          type: array
          items:
            type: object
            required: [contract, name, path, columns, fromLedger, throughLedger, missing, state]
            properties:
              contract: {type: string}
              name: {type: string}
              path: {type: string}
              columns:
                type: array
                items:
                  type: object
                  properties:
                    name: {type: string}
                    role: {type: string, enum: [sum, key, min, max, first, last, value]}
                    type: {type: string, enum: [integer, decimal, bool, address, text, time, hour, day, month, json]}
                    decimals: {$ref: "#/components/schemas/MaybeCount", description: "Null where they are those of each row's token"}
                    meaning: {enum: [seconds, milliseconds, asset, null], description: "Whether it is a time since 1970, or names an asset"}
                    symbol: {type: string}
              fromLedger: {$ref: "#/components/schemas/MaybeCount"}
              throughLedger: {$ref: "#/components/schemas/MaybeCount"}
              missing: {$ref: "#/components/schemas/Ranges"}
              failedEventCount: {type: integer}
              state: {$ref: "#/components/schemas/TableState"}
              warning: {type: string}
      examples:
        - tables:
            - contract: usdc
              name: holders
              path: /tables/usdc/holders
              columns: [{name: holder, role: key, type: address, decimals: 0, symbol: ""}, {name: balance, role: sum, type: integer, decimals: 7, symbol: USDC}]
              fromLedger: 63000000
              throughLedger: 63092990
              missing: []
              state: live
    ListPage:
      type: object
      required: [addresses, total, nextCursor]
      properties:
        addresses: {type: array, items: {$ref: "#/components/schemas/Address"}}
        total: {type: integer}
        nextCursor: {$ref: "#/components/schemas/MaybeText"}
    Severity: {type: string, enum: [critical, error, warning, info]}
    AlertKind: {type: string, enum: [event, over, absent, digest, row]}
    Firing:
      type: object
      description: Its totals or its row have the keys that a webhook gets for the same firing.
      required: [id, contract, alert, kind, severity, at, ledger, endedAt, silenced, events]
      additionalProperties: true
      properties:
        id: {type: integer}
        contract: {type: string}
        alert: {type: string}
        kind: {$ref: "#/components/schemas/AlertKind"}
        severity: {$ref: "#/components/schemas/Severity"}
        at: {type: string}
        ledger: {type: integer}
        endedAt: {type: [string, "null"], description: "When a window, an absence or a row ended"}
        silenced: {type: boolean, description: Whether a silence held it back}
        events: {type: array, description: "The event that caused it, or the latest 100 of its window", items: {$ref: "#/components/schemas/Event"}}
    FiringPage:
      type: object
      required: [firings, nextCursor]
      properties:
        firings: {type: array, items: {$ref: "#/components/schemas/Firing"}}
        nextCursor: {$ref: "#/components/schemas/MaybeText"}
    Alerts:
      type: object
      required: [alerts, silences]
      properties:
        silences:
          type: array
          items:
            type: object
            required: [contract, alert, from, until, held]
            properties:
              contract: {type: string}
              alert: {type: [string, "null"], description: Null for the whole definition}
              from: {type: string}
              until: {type: string}
              held: {type: integer}
        alerts:
          type: array
          items:
            type: object
            required: [contract, name, kind, severity, silencedUntil, state, since, firedCount, lastFiredAt, lastFiredLedger, lastFiredEventId, heardCount, readThrough, description]
            properties:
              contract: {type: string}
              name: {type: string}
              kind: {$ref: "#/components/schemas/AlertKind"}
              severity: {$ref: "#/components/schemas/Severity"}
              silencedUntil: {$ref: "#/components/schemas/MaybeText"}
              state:
                type: string
                enum: [starting, armed, firing, cooldown, collecting, waiting]
                description: An absence is firing while it lasts, and a window from when it fires until it is armed again or empty
              waitingFor: {type: string, description: Why an alert on rows does not run}
              since: {type: [string, "null"], description: When the absence or the open period began}
              firedCount: {type: integer, description: Since it was last reset by an edit}
              lastFiredAt: {type: [string, "null"], description: In ledger time}
              lastFiredLedger: {type: [integer, "null"]}
              lastFiredEventId: {type: [string, "null"], description: Null unless an event set it off}
              heardCount: {type: integer, description: "Events that met its conditions, or for rows, how often one began or ceased to"}
              readThrough: {type: [string, "null"], description: The ledger time that it has come to}
              description: {type: array, items: {type: string}}
      examples:
        - silences: []
          alerts:
            - contract: usdc
              name: whale
              kind: event
              severity: warning
              silencedUntil: null
              state: armed
              since: null
              firedCount: 3
              lastFiredAt: "2026-06-19T12:00:05.000Z"
              lastFiredLedger: 63092988
              lastFiredEventId: 0270982320067575808-0000000000
              heardCount: 3
              readThrough: "2026-06-19T12:00:05.000Z"
              description: [Fires on each transfer where amount is at least 100000 USDC.]
    Contracts:
      type: object
      required: [contracts, explorer]
      properties:
        definitionErrors: {type: array, items: {type: string}, description: "Every edit that is refused, of new files too. Only the operator gets their text"}
        caller: {enum: [operator, reader, stranger], description: What the relay takes the caller for}
        explorer: {type: string, description: "Links are this, then /tx/, /contract/ or /account/, then the id"}
        contracts:
          type: array
          items:
            type: object
            required: [name, contractId, cursor, ledger, latestLedger, lastEventLedger, lagLedgers, scanLagLedgers, failedEventCount, updatedAt]
            properties:
              name: {type: string}
              public: {type: boolean, description: Whether a caller with no token sees it}
              contractId: {$ref: "#/components/schemas/MaybeText", description: "Null for a definition with ids, discover or wallets"}
              ids: {type: integer, description: How many contracts it lists}
              discovered: {type: integer, description: How many it has discovered}
              tokens: {type: object, description: "The tokens that a wallets' definition lists, each with its `decimals` and `symbol`"}
              wallets: {type: integer, description: How many wallets it lists}
              hasBalances: {type: boolean, description: "Whether its wallets have the table `balances`"}
              definitionError: {type: string, description: Present while an edit of its file is refused}
              cursor: {$ref: "#/components/schemas/MaybeText"}
              ledger: {$ref: "#/components/schemas/MaybeCount", description: The cursor's ledger}
              latestLedger: {$ref: "#/components/schemas/MaybeCount"}
              lastEventLedger: {$ref: "#/components/schemas/MaybeCount"}
              lagLedgers: {$ref: "#/components/schemas/MaybeCount"}
              scanLagLedgers: {$ref: "#/components/schemas/MaybeCount"}
              failedEventCount: {type: integer}
              updatedAt: {$ref: "#/components/schemas/MaybeText"}
              missing: {$ref: "#/components/schemas/Ranges", description: "Ledgers that are wanted and have not been read; both ends are included"}
              history:
                type: [object, "null"]
                description: How the reading of them is going; null when none is missing
                required: [ledgers, ledgersPerSecond, doneAt, problem]
                properties:
                  ledgers: {type: integer}
                  ledgersPerSecond: {$ref: "#/components/schemas/MaybeCount", description: "Of every process together; null while none is reading"}
                  doneAt: {$ref: "#/components/schemas/MaybeText", description: "An estimate; null while none is reading, or there is a problem"}
                  problem: {$ref: "#/components/schemas/MaybeText"}
              units: {type: object, description: "By event and field, the decimals and symbol that the definition gives an amount"}
              formats:
                type: object
                description: Every defined event, and by field its `decimals` and `symbol`, `time` (s or ms), `labels`, or the formats of its `fields` or `items`
              fromLedger: {$ref: "#/components/schemas/MaybeCount", description: "From here on, every ledger has been read or is in `missing`. Null if it began at the Mimir bot's cursor"}
              callsWarning: {type: string, description: "Present once a ledger has lacked diagnostics, so that its nested calls were not seen"}
      examples:
        - contracts:
            - name: usdc
              contractId: CCW67TSZV3SSS2HXMBQ5JFGCKJNXKZM7UQUWUZPUTHXSTZLEO7SJMI75
              cursor: "0270982320067575808-0000000000"
              ledger: 63092990
              latestLedger: 63092990
              lastEventLedger: 63092988
              lagLedgers: 2
              scanLagLedgers: 0
              failedEventCount: 0
              updatedAt: "2026-06-19T12:00:05.000Z"
              missing: [{from: 63000000, to: 63050999}]
              history: {ledgers: 51000, ledgersPerSecond: 850, doneAt: "2026-06-19T12:01:05.000Z", problem: null}
              fromLedger: 63000000
              formats: {transfer: {amount: {decimals: 7, symbol: USDC}}}
          definitionErrors: []
          explorer: https://stellar.expert/explorer/public
    Token:
      type: object
      required: [id, decimals, symbol, verified, asset, label]
      properties:
        id: {$ref: "#/components/schemas/Address"}
        decimals: {type: integer}
        symbol: {type: string}
        verified: {type: boolean, description: "Whether it is a Stellar asset's own contract. If not, its symbol is only its own word"}
        asset: {$ref: "#/components/schemas/MaybeText", description: "native or CODE:ISSUER"}
        label: {type: string, description: "The symbol with its issuer, or else its contract, shortened"}
      examples:
        - {id: CCW67TSZV3SSS2HXMBQ5JFGCKJNXKZM7UQUWUZPUTHXSTZLEO7SJMI75, decimals: 7, symbol: USDC, verified: true, asset: "USDC:GA5ZSEJYB37JRC5AVCIA5MOP4RHTM335X2KGX3IHOJAPP5RE34K4KZVN", label: USDC (GA5ZS…KZVN)}
    Destinations:
      type: object
      required: [destinations, sinks]
      properties:
        destinations:
          type: array
          items:
            type: object
            required: [name, configured, failing, waiting, oldestAt, dead, lastError, contracts]
            properties:
              name: {type: string, description: Masked as in the log}
              configured: {type: boolean, description: False when its mail can only wait}
              failing: {type: boolean}
              waiting: {type: integer}
              oldestAt: {$ref: "#/components/schemas/MaybeText"}
              dead: {type: integer}
              lastError: {$ref: "#/components/schemas/MaybeText", description: "Of the first message that waits, or else of the last dead letter"}
              contracts: {type: array, items: {type: string}}
        sinks:
          type: array
          items:
            type: object
            required: [name, contract, behind, lastError]
            properties:
              name: {type: string}
              contract: {type: string}
              behind: {$ref: "#/components/schemas/MaybeCount", description: "Stored events, of any definition, that it has yet to pass"}
              lastError: {$ref: "#/components/schemas/MaybeText"}
      examples:
        - destinations: [{name: "webhook example.com", configured: true, failing: true, waiting: 12, oldestAt: "2026-06-19T12:00:05.000Z", dead: 0, lastError: it answered HTTP 503, contracts: [usdc]}]
          sinks: []
    Activity:
      type: object
      required: [fromLedger, bucketLedgers, counts]
      properties:
        fromLedger: {type: integer}
        bucketLedgers: {type: integer}
        counts: {type: array, items: {type: integer}}
      examples:
        - {fromLedger: 63092280, bucketLedgers: 12, counts: [41, 37, 0, 52]}
