import { Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { ActionButton } from "~/ui/ActionButton";
import { ConfirmButton, DialogButton } from "~/ui/DialogButton";
import { Form } from "~/ui/Form";
import { joined } from "~/ui/format";
import { isSuccess } from "~/ui/Status";
import { type MoveLabels, movesOf, type Row } from "./access";

interface Props<State extends string> {
  row: Row;
  /** What a dialog calls the row, since it covers the list. */
  name?: string | null;
  labels: MoveLabels<State>;
  /** Moves that take a reason without needing one. */
  withReason?: NoInfer<State>[];
  /** Moves that cannot be undone. */
  final?: NoInfer<State>[];
  onMove: (to: State, reason?: string) => Promise<unknown>;
}

/** One button for each move that the server says is open. The first label's move is the usual next step. */
export function MoveButtons<State extends string>({ row, name, labels, withReason, final, onMove }: Props<State>) {
  return movesOf(row, labels).map(({ to, label, needsReason }, index) => {
    const title = joined(label, name);
    if (needsReason || withReason?.includes(to)) {
      return (
        <DialogButton key={to} label={label} title={title}>
          {(close) => (
            <ReasonForm label={label} required={needsReason} onSubmit={(reason) => onMove(to, reason).then(close)} />
          )}
        </DialogButton>
      );
    }
    if (final?.includes(to)) {
      return <ConfirmButton key={to} label={label} title={title} positive={isSuccess(to)} action={() => onMove(to)} />;
    }
    return (
      <ActionButton key={to} variant={index === 0 ? "light" : "default"} action={() => onMove(to)}>
        {label}
      </ActionButton>
    );
  });
}

function ReasonForm({
  label,
  required,
  onSubmit,
}: {
  label: string;
  required: boolean;
  onSubmit: (reason?: string) => Promise<unknown>;
}) {
  const form = useForm({ initialValues: { reason: "" } });
  return (
    <Form form={form} submitLabel={label} onSubmit={({ reason }) => onSubmit(reason || undefined)}>
      <Textarea label="Reason" required={required} rows={3} data-autofocus {...form.getInputProps("reason")} />
    </Form>
  );
}
