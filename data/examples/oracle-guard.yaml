# An oracle guard: any one asset of a Reflector feed whose price jumps or drops by a fifth within a quarter of an hour.
extends: reflector
id: ${GUARDED_ORACLE_ID}
destinations: {chat: "@oracle_guard"}

alerts:
  jump:
    events: update
    each: update_data
    over: {window: 15m, by: each.asset, change: {each.price: {atLeast: 20%}}}
    template: "🚨 <b>{{each.asset}}</b> moved {{alert.percent}}% on {{event.contract}}, from {{alert.from}} to {{alert.to}}"
