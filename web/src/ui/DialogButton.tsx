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

interface ConfirmProps {
  label: string;
  title?: string;
  question?: string;
  /** The action is a welcome one, such as a hire, and so is not shown in red. */
  positive?: boolean;
  action: () => Promise<unknown>;
}

/** Asks before an action that cannot be undone. */
export function ConfirmButton(props: ConfirmProps) {
  return (
    <DialogButton
      label={props.label}
      title={props.title}
      variant={props.positive ? "light" : "subtle"}
      color={props.positive ? undefined : "red"}
    >
      {(close) => <Confirmation {...props} onDone={close} />}
    </DialogButton>
  );
}

export function Confirmation({
  label,
  question = "This cannot be undone.",
  positive,
  action,
  onDone,
}: ConfirmProps & { onDone: () => void }) {
  return (
    <>
      <Text>{question}</Text>
      <Group justify="flex-end" mt="lg" gap="xs">
        <Button variant="default" onClick={onDone}>
          Go back
        </Button>
        <ActionButton size="sm" color={positive ? undefined : "red"} action={() => action().then(onDone)}>
          {label}
        </ActionButton>
      </Group>
    </>
  );
}
