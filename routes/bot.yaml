# Replies never enter the outbox, so no number of commands can hold up an announcement.

- route:
    id: bot-commands
    description: Answers commands sent to the bot
    routePolicy: leaderOnly
    errorHandler:
      deadLetterChannel:
        deadLetterUri: bean:bot?method=failed
    from:
      uri: telegram:bots?timeout=25&delay=200&initialDelay=0
      steps:
        - setProperty: {name: update, simple: "${body}"}
        - split:
            method: {ref: bot, method: answer}
            stopOnException: true
            steps:
              - to: telegram:bots
