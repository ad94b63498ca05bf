extends: sep41-token
id: ${TOKEN_CONTRACT_ID}
types: {amount: {decimals: 7, symbol: USDC}}
events: {transfer: {when: {amount: {atLeast: 10000}}}}
destinations: {chat: "@usdc_alerts"}
