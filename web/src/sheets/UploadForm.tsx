import { Card, FileInput, Group, Radio, Select, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Paperclip } from "lucide-react";
import { useState } from "react";
import { FieldError } from "~/api/errors";
import { useEmployer } from "~/shell/Workspace";
import { Form } from "~/ui/Form";
import { useRoute } from "./useRoute";

const headers: Record<string, string> = {
  applicants: "Name, Email, Phone, Job, Stage and Applied",
  jobs: "Title, Department, City and Description",
};

const encodings = [
  { value: "windows-1252", label: "Western European (Windows)" },
  { value: "macintosh", label: "Western European (Mac)" },
  { value: "windows-1250", label: "Central European" },
  { value: "windows-1251", label: "Cyrillic" },
  { value: "windows-1254", label: "Turkish" },
  { value: "shift_jis", label: "Japanese" },
  { value: "gb18030", label: "Chinese, simplified" },
  { value: "big5", label: "Chinese, traditional" },
  { value: "euc-kr", label: "Korean" },
  { value: "utf-16le", label: "UTF-16" },
];

export function UploadForm({ onUploaded }: { onUploaded: (id: string) => void }) {
  const employerId = useEmployer().id;
  const call = useRoute();
  const form = useForm({ initialValues: { kind: "applicants", file: null as File | null, sheet: "", encoding: "" } });
  // Few files need a sheet or an encoding, so each is asked for only when the server does.
  const [asked, setAsked] = useState<string>();

  async function upload({ kind, file, ...reading }: typeof form.values) {
    if (!file) throw new FieldError("file", "Choose a file.");
    try {
      const response = await call(`/imports/${kind}`, { employerId, name: file.name, ...reading }, file);
      onUploaded(((await response.json()) as { id: string }).id);
    } catch (error) {
      if (error instanceof FieldError && error.field in reading) setAsked(error.field);
      throw error;
    }
  }

  function choose(file: File | null) {
    form.setValues({ file, sheet: "", encoding: "" });
    setAsked(undefined);
  }

  return (
    <Card>
      <Form form={form} onSubmit={upload} submitLabel="Upload">
        <Radio.Group label="What the file holds" {...form.getInputProps("kind")}>
          <Group mt={4}>
            <Radio value="applicants" label="Applicants" />
            <Radio value="jobs" label="Jobs" />
          </Group>
        </Radio.Group>
        <FileInput
          label="File"
          description={`CSV or XLSX, with headers such as ${headers[form.values.kind]}.`}
          placeholder="Choose a file"
          accept=".csv,.tsv,.txt,.xlsx"
          leftSection={<Paperclip size={16} />}
          {...form.getInputProps("file")}
          onChange={choose}
        />
        {asked === "sheet" && <TextInput label="Name of the sheet" {...form.getInputProps("sheet")} />}
        {asked === "encoding" && (
          <Select label="Encoding" data={encodings} allowDeselect={false} {...form.getInputProps("encoding")} />
        )}
      </Form>
    </Card>
  );
}
