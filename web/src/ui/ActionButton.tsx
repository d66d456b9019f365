import { Button, type ButtonProps } from "@mantine/core";
import { useState } from "react";
import { showError } from "./showError";

/** A button that is busy while its action runs, and reports a failure. */
export function ActionButton({ action, ...props }: ButtonProps & { action: () => Promise<unknown> }) {
  const [busy, setBusy] = useState(false);
  function run() {
    setBusy(true);
    action()
      .catch(showError)
      .finally(() => setBusy(false));
  }
  return <Button size="xs" loading={busy} onClick={run} {...props} />;
}
