/** Each layer may import from those after it, never from those before. */
const LAYERS = ["server|cli", "functions", "agents", "tools", "features", "adapters", "db|prompts", "contracts"];

const oneWay = LAYERS.slice(1).map((layer, index) => ({
  name: `layers-${layer.replace("|", "-")}`,
  from: { path: `^(${layer})/` },
  to: { path: `^(${LAYERS.slice(0, index + 1).join("|")})/` },
}));

const rules = [
  ...oneWay,
  { name: "no-cycles", from: {}, to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } } },
  { name: "no-unresolved", from: {}, to: { couldNotResolve: true } },
  { name: "no-test-code", from: {}, to: { path: "^(tests|bench)/" } },
  { name: "agent-kit-stays-in-agents", from: { pathNot: "^(agents|tools)/" }, to: { path: "@inngest/agent-kit" } },
  { name: "nothing-imports-web", from: { pathNot: "^web/" }, to: { path: "^web/" } },
  { name: "server-does-not-import-cli", from: { path: "^server/" }, to: { path: "^cli/" } },
  {
    name: "routes-call-features",
    from: { path: "^server/routes/" },
    to: { path: "^(functions|agents|tools|adapters|db)/|drizzle-orm", dependencyTypesNot: ["type-only"] },
  },
  {
    name: "web-speaks-http",
    from: { path: "^web/" },
    to: { pathNot: "^(web|contracts|node_modules)/", dependencyTypesNot: ["type-only", "core"] },
  },
];

module.exports = {
  forbidden: rules.map((rule) => ({ ...rule, severity: "error" })),
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "types", "default"] },
  },
};
