import { Alert, Button, Group, Stack } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import { type ReactNode, useState } from "react";
import { detailsOf } from "~/api/errors";

interface Props<Values> {
  form: UseFormReturnType<Values>;
  onSubmit: (values: Values) => Promise<unknown>;
  submitLabel: string;
  submitColor?: string;
  children: ReactNode;
}

/** The server validates. Its complaint shows at the field that it names, or else above the button. */
export function Form<Values extends object>({ form, onSubmit, submitLabel, submitColor, children }: Props<Values>) {
  const [failure, setFailure] = useState<string>();

  async function submit(values: Values) {
    setFailure(undefined);
    try {
      await onSubmit(values);
    } catch (error) {
      const { field, fieldMessage, message } = detailsOf(error);
      if (field && field in values) {
        form.setFieldError(field, fieldMessage);
        // On a phone, the field may be far above the button.
        form.getInputNode(field)?.focus();
      } else setFailure(message);
    }
  }

  return (
    <form onSubmit={form.onSubmit(submit)}>
      <Stack gap="sm">
        {children}
        {failure && <Alert color="red">{failure}</Alert>}
        <Group justify="flex-end" mt="xs">
          <Button type="submit" color={submitColor} loading={form.submitting}>
            {submitLabel}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
