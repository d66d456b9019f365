import { Textarea, TextInput } from "@mantine/core";
import { isMasked } from "~/access/access";
import { FieldError } from "~/api/errors";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { OfferCardFragment } from "~/gql/graphql";
import { AmountInput, FieldRow, PayTerms, TimeInput } from "~/ui/fields";
import { Form } from "~/ui/Form";
import { Notice } from "~/ui/Notice";
import { useIsPast } from "~/ui/time";
import { useEditForm } from "~/ui/useEditForm";
import { blanksToNull, fromLocalInput, payTermsOf, toLocalInput } from "~/ui/values";

const CreateOffer = graphql(`
  mutation CreateOffer($input: CreateOfferInput!) {
    createOffer(input: $input) {
      id
    }
  }
`);

export const UpdateOffer = graphql(`
  mutation UpdateOffer($id: ID!, $input: UpdateOfferInput!, $ifUpdatedAt: DateTime) {
    updateOffer(id: $id, input: $input, ifUpdatedAt: $ifUpdatedAt) {
      ...OfferCard
    }
  }
`);

const ReviseOffer = graphql(`
  mutation ReviseOffer($id: ID!, $input: UpdateOfferInput!) {
    reviseOffer(id: $id, input: $input) {
      id
    }
  }
`);

type Props = {
  /** Drafts a revision of `offer`, which has been sent. */
  revises?: boolean;
  onDone: () => void;
} & ({ offer: OfferCardFragment; applicationId?: never } | { offer?: never; applicationId: string });

export function OfferForm({ offer, applicationId, revises, onDone }: Props) {
  const create = useWrite(CreateOffer);
  const update = useWrite(UpdateOffer);
  const revise = useWrite(ReviseOffer);
  const hasLapsed = useIsPast(offer?.expiresAt);
  const form = useEditForm(
    {
      salary: offer?.salary ?? "",
      ...payTermsOf(offer),
      startDate: offer?.startDate ?? "",
      expiresAt: revises && hasLapsed ? "" : toLocalInput(offer?.expiresAt),
      notes: revises ? "" : (offer?.notes ?? ""),
    },
    offer?.updatedAt,
  );

  async function submit(values: typeof form.values) {
    const sent = offer ? form.changes() : values;
    if (sent.expiresAt && Date.parse(sent.expiresAt) < Date.now())
      throw new FieldError("expiresAt", "This must be in the future.");
    const input = blanksToNull({ ...sent, expiresAt: fromLocalInput(sent.expiresAt) });
    if (!offer) await create({ input: { ...input, applicationId } });
    else if (revises) await revise({ id: offer.id, input });
    else await update({ id: offer.id, input, ifUpdatedAt: form.version });
    onDone();
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel={revises ? "Draft revision" : "Save"}>
      {revises && (
        <Notice color="indigo">
          The revision needs approval like any offer. The applicant can accept the present terms until it is sent.
        </Notice>
      )}
      {offer && isMasked(offer, "salary") ? (
        <Notice color="gray">The pay is hidden from you, and stays as it is.</Notice>
      ) : (
        <FieldRow>
          <AmountInput label="Pay" required data-autofocus {...form.getInputProps("salary")} />
          <PayTerms form={form} />
        </FieldRow>
      )}
      <FieldRow>
        <TextInput label="Starts" type="date" {...form.getInputProps("startDate")} />
        <TimeInput label="Answer by" {...form.getInputProps("expiresAt")} />
      </FieldRow>
      <Textarea label="Notes" description="The applicant never sees these." rows={3} {...form.getInputProps("notes")} />
    </Form>
  );
}
