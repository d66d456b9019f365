import { Card, Text } from "@mantine/core";
import { Link } from "react-router";

export function Stat({ label, value, to }: { label: string; value?: number | null; to?: string }) {
  const figure = (
    <>
      <Text size="sm" c={to ? "indigo" : "dimmed"}>
        {label}
      </Text>
      <Text fz={28} fw={650}>
        {value?.toLocaleString(undefined, { maximumFractionDigits: 1 }) ?? "—"}
      </Text>
    </>
  );
  return to ? (
    <Card component={Link} to={to} className="pressable" padding="md">
      {figure}
    </Card>
  ) : (
    <Card padding="md">{figure}</Card>
  );
}
