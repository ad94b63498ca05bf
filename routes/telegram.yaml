- route:
    id: send-telegram
    description: Sends one announcement, or a pack of them, to a chat
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:send-telegram
      steps:
        - bean: {ref: telegramSender, method: compose}
        - to: telegram:bots
