// One PostGraphile process. The benchmark starts two and spreads its connections over them.
import { createServer } from "node:http";
import { postgraphile } from "postgraphile";
import { makePgService } from "postgraphile/adaptors/pg";
import { grafserv } from "postgraphile/grafserv/node";
import { PostGraphileAmberPreset } from "postgraphile/presets/amber";
import { addPgTableCondition } from "postgraphile/utils";

const { DATABASE_URL, PORT, POOL_SIZE } = process.env;
if (!DATABASE_URL || !PORT || !POOL_SIZE) throw new Error("DATABASE_URL, PORT and POOL_SIZE must be set; `make bench` does that");

const scheduledAfter = addPgTableCondition(
  { schemaName: "public", tableName: "interviews" },
  "scheduledAfter",
  (build) => ({
    type: build.getTypeByName("Datetime"),
    apply(condition, value) {
      const { sql } = build;
      condition.where(sql`${condition.alias}.scheduled_at > ${sql.value(value)}::timestamptz`);
    },
  }),
);

const instance = postgraphile({
  extends: [PostGraphileAmberPreset],
  plugins: [scheduledAfter],
  // It offers an order only by the first column of an index, and these indexes start with the employer.
  disablePlugins: ["PgIndexBehaviorsPlugin"],
  pgServices: [
    makePgService({
      connectionString: DATABASE_URL,
      poolConfig: { max: Number(POOL_SIZE), idleTimeoutMillis: 0 },
      schemas: ["public"],
      pubsub: false,
    }),
  ],
  grafast: {
    // The caller's word is taken for who they are: the peer is spared the session lookup.
    context: ({ node }) => ({ pgSettings: { "peer.employer": node.req.headers["x-employer-id"] } }),
  },
  grafserv: { graphiql: false, websockets: false, watch: false },
});

await instance.getSchema();
const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
  if (request.url === "/readyz") response.end();
  else handler(request, response);
});
const handler = instance.createServ(grafserv).createHandler();
server.listen(Number(PORT), "127.0.0.1");
