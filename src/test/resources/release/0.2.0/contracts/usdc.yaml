extends: sep41-token
id: ${TOKEN_CONTRACT_ID}
types: {amount: {decimals: 7, symbol: USDC}}
