# Appends each event to a file. It needs camel-stream's jar in the lib folder beside it; see docs/reference/destinations.md.
- route:
    id: archive
    from:
      uri: direct:archive
      steps:
        - to: stream:file?fileName=./events.jsonl&encoding=UTF-8
