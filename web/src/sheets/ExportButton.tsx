import { Button, Menu } from "@mantine/core";
import { Download } from "lucide-react";
import { busyWhile } from "~/ui/ActionButton";
import { saveFile } from "~/ui/saveFile";
import { useAction } from "~/ui/useAction";
import { timeZone, useRoute } from "./useRoute";

const formats = { xlsx: "Excel workbook (XLSX)", csv: "Comma-separated text (CSV)" };

/** Saves the whole of a list, with the filter that is on screen and what the viewer reads of each row. */
export function ExportButton({ list, filter }: { list: string; filter: object }) {
  const call = useRoute();
  const { busy, run } = useAction();
  async function save(format: string) {
    const response = await call(`/exports/${list}.${format}`, { filter: JSON.stringify(filter), timeZone });
    await saveFile(response, `${list}.${format}`).catch(() => {
      throw new Error("The export broke off, so nothing was saved. Try again.");
    });
  }
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="default" leftSection={<Download size={16} />} {...busyWhile(busy)}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.entries(formats).map(([format, label]) => (
          <Menu.Item key={format} disabled={busy} onClick={() => run(() => save(format))}>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
