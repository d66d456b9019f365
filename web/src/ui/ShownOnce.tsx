import { Button, CopyButton, Stack, TextInput } from "@mantine/core";

interface Props {
  label: string;
  description: string;
  value: string;
  copyLabel: string;
}

/** A secret that the server gives out once, ready to be copied. */
export function ShownOnce({ copyLabel, ...props }: Props) {
  return (
    <Stack align="flex-end">
      <TextInput w="100%" readOnly {...props} />
      <CopyButton value={props.value}>
        {({ copied, copy }) => <Button onClick={copy}>{copied ? "Copied" : copyLabel}</Button>}
      </CopyButton>
    </Stack>
  );
}
