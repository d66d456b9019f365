import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = process.env.HIREGATE_URL ?? "http://127.0.0.1:8080";

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  // The server puts a fresh nonce here each time that it sends a page.
  html: { cspNonce: "CSP_NONCE" },
  build: {
    outDir: "dist/site",
    // The Content-Security-Policy has no room for inlined files.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // The playground's editor is one large chunk, which the app never loads.
    chunkSizeWarningLimit: 5000,
    license: { fileName: "assets/licenses.txt" },
    rolldownOptions: {
      input: ["index.html", "playground.html"],
      // GraphiQL ships "use no memo", a directive for a compiler that has already run.
      onLog: (level, log, report) => log.code === "MODULE_LEVEL_DIRECTIVE" || report(level, log),
    },
  },
  worker: { format: "es" },
  // The development server cannot pre-bundle a module that imports workers.
  optimizeDeps: { exclude: ["graphiql/setup-workers/vite", "@graphiql/react/setup-workers/vite"] },
  server: {
    proxy: {
      "/graphql": { target: server, ws: true },
      "/files": server,
      "/exports/": server,
      "/imports/": server,
      "/demo": server,
      "/app/": server,
      "/mail/": server,
    },
  },
});
