import { Chip, Group } from "@mantine/core";

export interface Tab<State> {
  label: string;
  /** Left out for "all". */
  states?: State[];
}

interface Props<State> {
  tabs: Tab<State>[];
  value: Tab<State> | undefined;
  onChange: (tab: Tab<State>) => void;
}

/** Narrows a list to the rows in some states. */
export function StatusTabs<State>({ tabs, value, onChange }: Props<State>) {
  return (
    <Group gap={6} role="radiogroup" aria-label="Status">
      {tabs.map((tab) => (
        <Chip
          key={tab.label}
          type="radio"
          name="status"
          variant="outline"
          checked={tab === value}
          onChange={() => onChange(tab)}
        >
          {tab.label}
        </Chip>
      ))}
    </Group>
  );
}
