import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

const binary = path.join(import.meta.dirname, "../../bin/hiregate");

/** Runs `hiregate demo` on a free port and a new database for as long as `provide` takes. */
export async function withDemo(settings: string[], provide: (origin: string) => Promise<void>) {
  const folder = await mkdtemp(path.join(tmpdir(), "hiregate-browser-"));
  // Under root, PostgreSQL runs as another user, who has to reach its files.
  await chmod(folder, 0o711);
  const flags = ["--addr", "127.0.0.1:0", "--data-dir", path.join(folder, "data"), ...settings];
  const server = spawn(binary, ["demo", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  try {
    const origin = await new Promise<string>((resolve, reject) => {
      createInterface(server.stdout).on("line", (line) => {
        const found = /(http:\S+)\/graphql/.exec(line)?.[1];
        if (found) resolve(found);
      });
      exited.then(() => reject(new Error("hiregate demo stopped before it was ready.")), reject);
    });
    await provide(origin);
  } finally {
    server.kill();
    await exited;
    await rm(folder, { recursive: true });
  }
}
