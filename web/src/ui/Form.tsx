import { Alert, Button, Group, Stack } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import { type ReactNode, useState } from "react";
import { detailsOf } from "~/api/errors";

interface Props<Values> {
  form: UseFormReturnType<Values>;
  onSubmit: (values: Values) => Promise<unknown>;
  submitLabel: string;
  children: ReactNode;
}

/** The server validates. Its complaint shows at the field that it names, or else above the button. */
export function Form<Values extends object>({ form, onSubmit, submitLabel, children }: Props<Values>) {
  const [failure, setFailure] = useState<string>();

  async function submit(values: Values) {
    setFailure(undefined);
    try {
      await onSubmit(values);
    } catch (error) {
      const { field, message } = detailsOf(error);
      if (field && field in values) form.setFieldError(field, message);
      else setFailure(message);
    }
  }

  return (
    <form onSubmit={form.onSubmit(submit)}>
      <Stack gap="sm">
        {children}
        {failure && <Alert color="red">{failure}</Alert>}
        <Group justify="flex-end" mt="xs">
          <Button type="submit" loading={form.submitting}>
            {submitLabel}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
