import * as z from "zod/mini";
import { once } from "../once.ts";
import { VERSION } from "../version.ts";
import { problemSchema } from "./problem.ts";
import type { Access, Route } from "./route.ts";
import { ROUTES } from "./routes.ts";

const NEEDS: Readonly<Record<Access, string>> = {
  "anyone": "Needs no credential.",
  "read": "Needs repo.read, unless the repository is public.",
  "read-sessions": "Needs repo.read, even in a public repository.",
  "write": "Needs a capability besides repo.read. The change is then judged like any push.",
  "service": "Needs what the service does.",
  "admin": "Needs repo.admin.",
};

const SECURITY_SCHEMES = {
  bearer: { type: "http", scheme: "bearer", description: "A credential from `waymark credential`" },
  basic: { type: "http", scheme: "basic", description: "The credential as the password" },
  envelope: { type: "http", scheme: "Hub-SSH-v1", description: "A request signed by a member" },
};

/** The OpenAPI 3.1 description of the route table, made from the schemas that its routes use. */
export const openApiDocument: () => object = once(() => {
  const byPath = Map.groupBy(
    ROUTES.filter(({ path }) => !path.includes("*")),
    ({ path }) => `/:repo${path}`.replace(/:(\w+)/g, "{$1}"),
  );
  const paths = [...byPath].map(([path, routes]) => [
    path,
    Object.fromEntries(routes.map((route) => [route.method.toLowerCase(), operation(route)])),
  ]);
  return {
    openapi: "3.1.0",
    info: { title: "Waymark", version: VERSION },
    security: [{}, ...Object.keys(SECURITY_SCHEMES).map((scheme) => ({ [scheme]: [] }))],
    paths: Object.fromEntries(paths),
    components: { securitySchemes: SECURITY_SCHEMES },
  };
});

function operation(route: Route): object {
  const inPath = `/:repo${route.path}`.match(/(?<=:)\w+/g)!.map((name) => (
    { name, in: "path", required: true, schema: { type: "string" } }
  ));
  const inQuery = Object.entries(route.query?.shape ?? {}).map(([name, schema]) => (
    { name, in: "query", schema: jsonSchema(schema) }
  ));
  const problem = route.errors === "json" ? problemSchema : "text/plain";
  return {
    operationId: route.name,
    summary: route.summary,
    description: NEEDS[route.access],
    parameters: [...inPath, ...inQuery],
    requestBody: route.body && { required: true, content: content(route.body) },
    responses: {
      200: { description: "Done", content: content(route.answer) },
      default: { description: "What went wrong, and what to do", content: content(problem) },
    },
  };
}

function content(shape: z.ZodMiniType | string): object {
  return typeof shape === "string"
    ? { [shape]: {} }
    : { "application/json": { schema: jsonSchema(shape) } };
}

/** Described as input, which leaves objects open: a later version may add fields. */
function jsonSchema(schema: z.core.$ZodType): object {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, { io: "input" });
  return described;
}
