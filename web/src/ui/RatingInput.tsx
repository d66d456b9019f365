import { Anchor, Group, Rating } from "@mantine/core";

interface Props {
  label?: string;
  value?: number | null;
  onChange: (rating: number | null) => void;
}

export function RatingInput({ label = "Rating", value, onChange }: Props) {
  return (
    <Group gap="xs">
      <Rating
        role="radiogroup"
        aria-label={label}
        value={value ?? 0}
        getSymbolLabel={(stars) => (stars ? `${stars} of 5` : "Not rated")}
        onChange={(stars) => onChange(stars || null)}
      />
      {value && (
        <Anchor component="button" type="button" size="xs" data-action onClick={() => onChange(null)}>
          Clear rating
        </Anchor>
      )}
    </Group>
  );
}
