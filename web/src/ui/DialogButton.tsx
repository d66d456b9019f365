import { Button, type ButtonProps, Group, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";
import { ActionButton } from "./ActionButton";

interface Props extends Omit<ButtonProps, "children"> {
  label: string;
  title?: string;
  children: (close: () => void) => ReactNode;
}

export function DialogButton({ label, title = label, children, ...props }: Props) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button size="xs" variant="default" onClick={open} {...props}>
        {label}
      </Button>
      <Modal opened={opened} onClose={close} title={title} closeOnClickOutside={false}>
        {children(close)}
      </Modal>
    </>
  );
}

/** Asks before an action that cannot be undone. */
export function ConfirmButton({
  label,
  question,
  action,
}: {
  label: string;
  question: string;
  action: () => Promise<unknown>;
}) {
  return (
    <DialogButton label={label} variant="subtle" color="red">
      {(close) => (
        <>
          <Text>{question}</Text>
          <Group justify="flex-end" mt="lg" gap="xs">
            <Button variant="default" onClick={close}>
              Go back
            </Button>
            <ActionButton size="sm" color="red" action={() => action().then(close)}>
              {label}
            </ActionButton>
          </Group>
        </>
      )}
    </DialogButton>
  );
}
