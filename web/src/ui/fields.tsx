import { FileInput, type FileInputProps, Select, SimpleGrid, TextInput, type TextInputProps } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import { useDebouncedCallback } from "@mantine/hooks";
import { Paperclip, Search } from "lucide-react";
import type { ReactNode } from "react";
import { SalaryPeriod } from "~/gql/graphql";
import { optionsOf } from "./format";

export function FieldRow({ children }: { children: ReactNode }) {
  return (
    <SimpleGrid minColWidth={130} autoFlow="auto-fit" spacing="sm">
      {children}
    </SimpleGrid>
  );
}

export function SearchInput({ label, onSearch }: { label: string; onSearch: (text: string | undefined) => void }) {
  const search = useDebouncedCallback(onSearch, 250);
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search size={16} />}
      flex="1 1 240px"
      onChange={(event) => search(event.currentTarget.value.trim() || undefined)}
    />
  );
}

/** A Decimal is exact, so it stays a string from the keyboard to the database. */
export function AmountInput(props: TextInputProps) {
  return <TextInput inputMode="decimal" pattern="\d+(\.\d+)?" title="An amount, such as 52000.50" {...props} />;
}

/** The currency and the period that go with an amount. */
export function PayTerms<Values extends { currency: string; salaryPeriod: SalaryPeriod }>({
  form,
}: {
  form: UseFormReturnType<Values>;
}) {
  return (
    <>
      <TextInput label="Currency" maxLength={3} {...form.getInputProps("currency")} />
      <Select
        label="Period"
        data={optionsOf(SalaryPeriod)}
        allowDeselect={false}
        {...form.getInputProps("salaryPeriod")}
      />
    </>
  );
}

const attachment = { leftSection: <Paperclip size={16} />, clearable: true };

export function ResumeInput(props: FileInputProps) {
  return (
    <FileInput
      label="Résumé"
      placeholder="PDF, Word or plain text"
      accept=".pdf,.docx,.txt"
      {...attachment}
      {...props}
    />
  );
}

export function ScanInput(props: FileInputProps) {
  return <FileInput placeholder="PDF or a picture" accept=".pdf,.png,.jpg,.jpeg,.webp" {...attachment} {...props} />;
}

interface EnumFilterProps<Value> {
  label: string;
  of: Record<string, Value>;
  onChange: (values: Value[] | undefined) => void;
}

/** One value of an enum, as the list that a filter takes. */
export function EnumFilter<Value extends string>({ label, of, onChange }: EnumFilterProps<Value>) {
  return (
    <Select<Value>
      aria-label={label}
      placeholder={`Any ${label.toLowerCase()}`}
      clearable
      flex="1 1 150px"
      data={optionsOf(of)}
      onChange={(value) => onChange(value ? [value] : undefined)}
    />
  );
}
