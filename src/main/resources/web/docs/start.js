const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.onchange();

/** Swagger UI waits for the end of a reply, and the feed has none. */
const noEndlessTries = () => ({statePlugins: {spec: {wrapSelectors: {allowTryItOutFor: () => (state, path) => !path.endsWith("/stream")}}}});

try {
  const [spec, index] = await Promise.all(["/docs/json", "/"].map(async path => (await fetch(path)).json()));
  // The document has every route that there can be, and the index those that this relay serves.
  const served = new Set(index.endpoints.map(({path}) => path.replace(/:(\w+)/g, "{$1}")));
  spec.paths = Object.fromEntries(Object.entries(spec.paths).filter(([path]) => served.has(path)));
  // Without a null validatorUrl, the page would send the document's address to another host.
  SwaggerUIBundle({spec, dom_id: "#swagger-ui", validatorUrl: null, plugins: [noEndlessTries]});
} catch {
  document.getElementById("swagger-ui").textContent = "The relay did not give its API document. Reload to try again.";
}
