# A security watch on a Blend pool, whose `propose_admin` emits no event. `relay add C… --guard` writes one for any contract.
id: ${GUARDED_POOL_ID}
destinations: {chat: "@pool_guard"}

# The accounts that may administer it. This one is made up.
lists:
  team: [GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6]

storage:
  admin: {instance: Admin, value: bare, fields: {admin: address}}
  proposed: {temporary: PropAdmin, value: bare, fields: {admin: address}}
  config: {instance: Config, fields: {oracle: address, status: u32}}

calls:
  propose_admin: {new_admin: address}
  set_status: {pool_status: u32}
  "*": {}

alerts:
  control: {events: [storage.admin, storage.proposed, storage.config]}
  stranger: {events: [call.propose_admin, call.set_status], when: {not: {call.source: {in: team}}}}
  failing: {events: call.*, when: {call.failed: true}, over: {window: 5m, count: {atLeast: 10}}}
  upgraded: {events: executable_update}
  archival: {expires: 14d}
