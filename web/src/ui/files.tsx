import { useApolloClient } from "@apollo/client/react";
import { Anchor, Avatar, type AvatarProps, FileInput, type FileInputProps, Group, Text } from "@mantine/core";
import { Paperclip } from "lucide-react";
import type { MouseEvent } from "react";
import { refreshScreen } from "~/api/refreshScreen";
import type { Attachment } from "~/api/upload";
import { graphql } from "~/gql";
import type { FileLinkFragment } from "~/gql/graphql";
import { saveFile } from "./saveFile";
import { useAction } from "./useAction";

const FileLinkFields = graphql(`
  fragment FileLink on File {
    id
    name
    url
  }
`);

/** A file's link is short-lived. If it has lapsed, a click asks for a new one, and a refusal is told in words. */
export function FileLink({ file }: { file: FileLinkFragment }) {
  const client = useApolloClient();
  const { run } = useAction();

  async function download() {
    let response = await fetch(file.url);
    if (response.status === 403) {
      await refreshScreen(client);
      const fresh = client.readFragment({ fragment: FileLinkFields, id: `File:${file.id}` });
      response = await fetch(fresh?.url ?? file.url);
    }
    if (response.status === 403 || response.status === 404) {
      throw new Error("This file has been removed, or is no longer open to you.");
    }
    if (!response.ok) throw new Error("The file could not be fetched. Try again in a moment.");
    await saveFile(response, file.name);
  }

  function open(event: MouseEvent) {
    event.preventDefault();
    run(download);
  }

  return (
    <Anchor href={file.url} onClick={open} inherit>
      <Paperclip size={12} /> {file.name}
    </Anchor>
  );
}

type PictureProps = Omit<AvatarProps, "name"> & { file?: FileLinkFragment | null; name?: string | null };

/** A logo or a portrait, or else the name's initials. The name is always written beside it. */
export function Picture({ file, name, ...props }: PictureProps) {
  return (
    <Avatar src={file?.url} alt="" name={name ?? undefined} color={name ? "initials" : "gray"} aria-hidden {...props} />
  );
}

const kinds = {
  resume: { placeholder: "PDF, Word or plain text", accept: ".pdf,.docx,.doc,.odt,.rtf,.txt" },
  scan: { placeholder: "PDF or a picture", accept: ".pdf,.png,.jpg,.jpeg,.webp,.heic,.heif" },
  picture: { placeholder: "PNG, JPEG or WebP", accept: ".png,.jpg,.jpeg,.webp" },
};

interface FieldProps extends Omit<FileInputProps, "value" | "defaultValue" | "onChange"> {
  kind: keyof typeof kinds;
  /** The file that the row has now. */
  stored?: FileLinkFragment | null;
  value?: Attachment;
  onChange: (value: Attachment) => void;
}

/** Chooses, replaces or removes a row's file. `useAttach` turns its value into an id. */
export function FileField({ kind, stored, value, onChange, ...props }: FieldProps) {
  const storedId = stored?.id ?? null;
  return (
    <div>
      <FileInput
        leftSection={<Paperclip size={16} />}
        clearable
        clearButtonProps={{ "aria-label": "Clear the chosen file" }}
        {...kinds[kind]}
        {...props}
        value={value instanceof File ? value : null}
        onChange={(file) => onChange(file ?? storedId)}
      />
      {stored && !(value instanceof File) && (
        <Group gap="xs" mt={4} fz="sm">
          {value ? <FileLink file={stored} /> : <Text inherit>{stored.name} is removed when you save.</Text>}
          <Anchor component="button" type="button" inherit onClick={() => onChange(value ? null : storedId)}>
            {value ? "Remove" : "Keep it"}
          </Anchor>
        </Group>
      )}
    </div>
  );
}
