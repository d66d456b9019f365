import { TextInput } from "@mantine/core";
import { useWrite } from "~/api/useWrite";
import type { OfferCardFragment } from "~/gql/graphql";
import { Form } from "~/ui/Form";
import { useEditForm } from "~/ui/useEditForm";
import { UpdateOffer } from "./OfferForm";

/** The one term of an accepted offer that can still change. */
export function StartDateForm({ offer, onDone }: { offer: OfferCardFragment; onDone: () => void }) {
  const update = useWrite(UpdateOffer);
  const form = useEditForm({ startDate: offer.startDate ?? "" }, offer.updatedAt);
  return (
    <Form
      form={form}
      submitLabel="Save"
      onSubmit={(input) => update({ id: offer.id, input, ifUpdatedAt: form.version }).then(onDone)}
    >
      <TextInput
        label="Starts"
        description="The new hire is told of the change."
        type="date"
        max="9999-12-31"
        required
        data-autofocus
        {...form.getInputProps("startDate")}
      />
    </Form>
  );
}
