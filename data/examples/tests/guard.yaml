- name: a stranger who proposes an admin sets off two alerts
  given:
    - {contract: guard, event: call.propose_admin, fields: {new_admin: mallory}, call: {source: eve}}
    - {contract: guard, event: storage.proposed, fields: {admin: mallory}}
  expect:
    alerts: [guard/stranger, guard/control]
    tables:
      guard/proposed: [{admin: mallory}]

- name: the team may set the status, and a stranger's failed call changes nothing
  given:
    - {contract: guard, event: call.set_status, fields: {pool_status: 2}, call: {source: GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6}}
    - {contract: guard, event: call.set_status, fields: {pool_status: 4}, call: {source: eve, failed: true}}
  expect:
    alerts: []

- name: an upgrade is announced
  given:
    - {contract: guard, event: executable_update}
  expect:
    alerts: [guard/upgraded]

- name: archival is announced two weeks ahead, and so is the extension
  given:
    - {contract: guard, expiresIn: 13d}
    - {contract: guard, expiresIn: 120d}
  expect:
    alerts: [guard/archival]
    resolved: [guard/archival]
