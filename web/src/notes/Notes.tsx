import { useQuery } from "@apollo/client/react";
import { Badge, Checkbox, MultiSelect, Text, Textarea } from "@mantine/core";
import { mayAddTo, mayUpdate } from "~/access/access";
import { useChanges } from "~/api/useChanges";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { NoteFragment, PipelineCardFragment } from "~/gql/graphql";
import { useColleagues } from "~/team/members";
import { ConfirmButton, DialogButton } from "~/ui/DialogButton";
import { Prose, Section } from "~/ui/Facts";
import { Form } from "~/ui/Form";
import { joined } from "~/ui/format";
import { Linked } from "~/ui/Linked";
import { Paged } from "~/ui/Paged";
import { nodesOf } from "~/ui/paging";
import { RowCard } from "~/ui/RowCard";
import { useSettleOnChange } from "~/ui/settle";
import { Ago } from "~/ui/time";
import { useEditForm } from "~/ui/useEditForm";

graphql(`
  fragment Note on Note {
    id
    text
    isPrivate
    createdAt
    updatedAt
    createdBy {
      id
      name
    }
    mentions {
      id
      name
    }
    access {
      ...RowAccess
    }
  }
`);

const NotesDocument = graphql(`
  query Notes($applicationId: ID!, $after: String) {
    list: notes(filter: { applicationId: $applicationId }, first: 10, after: $after) {
      edges {
        node {
          ...Note
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const CreateNote = graphql(`
  mutation CreateNote($input: CreateNoteInput!) {
    createNote(input: $input) {
      id
    }
  }
`);

const UpdateNote = graphql(`
  mutation UpdateNote($id: ID!, $input: UpdateNoteInput!, $ifUpdatedAt: DateTime) {
    updateNote(id: $id, input: $input, ifUpdatedAt: $ifUpdatedAt) {
      id
    }
  }
`);

const DeleteNote = graphql(`
  mutation DeleteNote($id: ID!, $ifUpdatedAt: DateTime!) {
    deleteNote(id: $id, ifUpdatedAt: $ifUpdatedAt) {
      deletedId
    }
  }
`);

interface Props {
  application: PipelineCardFragment;
  employerId: string;
}

/** What colleagues have written about an application, newest first. */
export function Notes(props: Props) {
  const { application, employerId } = props;
  const query = useQuery(NotesDocument, { variables: { applicationId: application.id } });
  useChanges("notes", employerId, query);
  // The buttons of the offers and interviews lie below, and move with these.
  useSettleOnChange(JSON.stringify(query.data && nodesOf(query).map(({ updatedAt }) => updatedAt)));
  return (
    <Section
      title="Notes"
      action={
        <DialogButton
          label="Add a note"
          title={joined("Note", application.candidate?.fullName)}
          hidden={!mayAddTo(application, "notes")}
        >
          {(close) => <NoteForm {...props} onDone={close} />}
        </DialogButton>
      }
    >
      <Paged query={query} spacing="xs" empty="No notes that you can read. The applicant never sees any.">
        {(note) => <NoteCard {...props} note={note} />}
      </Paged>
    </Section>
  );
}

function NoteCard({ note, ...props }: Props & { note: NoteFragment }) {
  const remove = useWrite(DeleteNote);
  const author = note.createdBy?.name ?? "Someone outside the team";
  return (
    <RowCard
      row={note}
      title={author}
      badge={note.isPrivate && <Badge color="orange">Private</Badge>}
      subtitle={
        <>
          <Ago time={note.createdAt} />
          {note.updatedAt !== note.createdAt && " · edited"}
        </>
      }
      actions={
        <>
          <DialogButton label="Edit note" hidden={!mayUpdate(note, "text")}>
            {(close) => <NoteForm {...props} note={note} onDone={close} />}
          </DialogButton>
          {note.access.canDelete && (
            <ConfirmButton
              label="Delete note"
              question={`This note by ${author} is deleted for everyone, for good.`}
              action={() => remove({ id: note.id, ifUpdatedAt: note.updatedAt })}
            />
          )}
        </>
      }
    >
      <Prose>
        <Linked text={note.text} />
      </Prose>
      {note.mentions.length > 0 && (
        <Text size="sm" c="indigo.8">
          {note.mentions.map(({ name }) => `@${name}`).join(", ")}
        </Text>
      )}
    </RowCard>
  );
}

function NoteForm({ application, employerId, note, onDone }: Props & { note?: NoteFragment; onDone: () => void }) {
  const create = useWrite(CreateNote);
  const update = useWrite(UpdateNote);
  const colleagues = useColleagues(employerId, note?.mentions);
  const form = useEditForm(
    {
      text: note?.text ?? "",
      mentionIds: note?.mentions.map(({ id }) => id) ?? [],
      isPrivate: note?.isPrivate ?? false,
    },
    note?.updatedAt,
  );

  async function submit(values: typeof form.values) {
    await (note
      ? update({ id: note.id, input: form.changes(), ifUpdatedAt: form.version })
      : create({ input: { ...values, applicationId: application.id } }));
    onDone();
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Save">
      <Textarea
        label="Note"
        description="The applicant never sees it."
        required
        rows={5}
        data-autofocus
        {...form.getInputProps("text")}
      />
      <MultiSelect
        label="Mention"
        description="These colleagues are notified."
        searchable
        data={colleagues}
        {...form.getInputProps("mentionIds")}
      />
      {/* Those who rate an application are its hirers, and only they read a private note. */}
      {mayUpdate(application, "rating") && (
        <Checkbox
          label="Private"
          description="Only admins, recruiters and this job's hiring managers read it. Viewers and interviewers do not."
          {...form.getInputProps("isPrivate", { type: "checkbox" })}
        />
      )}
    </Form>
  );
}
