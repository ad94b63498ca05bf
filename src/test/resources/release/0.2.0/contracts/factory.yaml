extends: soroswap-factory
id: ${FACTORY_CONTRACT_ID}
