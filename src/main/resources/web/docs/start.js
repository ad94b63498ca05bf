// Without a null validatorUrl, the page would send the document's address to another host.
SwaggerUIBundle({url: '/docs/json', dom_id: '#swagger-ui', validatorUrl: null});
