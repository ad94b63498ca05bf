# A treasury's true balances, fees included, and a warning before its keeper runs out of lumens. The addresses are made up.
wallets: ./treasury.csv
balances: [native, "USDC:GA5ZSEJYB37JRC5AVCIA5MOP4RHTM335X2KGX3IHOJAPP5RE34K4KZVN"]
destinations: {chat: "@treasury_alerts"}

tables:
  fees: {event: fee, key: {wallet: from, asset: asset}, add: {paid: amount}}

alerts:
  gas:
    table: balances
    when: {wallet: GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6, asset: native, balance: {below: 100}}
    template: "⛽ The keeper <code>{{wallet}}</code> is down to <b>{{balance}}</b>"
