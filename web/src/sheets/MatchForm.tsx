import { Card, Input, Select, Table, Text, TextInput, Title } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { ImportMatchFragment, ImportSummaryFragment } from "~/gql/graphql";
import { JobSelect } from "~/jobs/JobSelect";
import { FieldRow } from "~/ui/fields";
import { Form } from "~/ui/Form";
import { counted } from "~/ui/format";
import { timeZone } from "./useRoute";

graphql(`
  fragment ImportMatch on Import {
    columns {
      header
      examples
    }
    fields {
      name
      column
      value
    }
    dateOrder
    decimalMark
  }
`);

const StartImport = graphql(`
  mutation StartImport($id: ID!, $dryRun: Boolean!, $input: ImportInput) {
    startImport(id: $id, dryRun: $dryRun, input: $input) {
      ...ImportSummary
    }
  }
`);

const dateOrders = [
  { value: "DAY_FIRST", label: "Day first: 01/02 is 1 February" },
  { value: "MONTH_FIRST", label: "Month first: 01/02 is 2 January" },
];
const decimalMarks = [
  { value: "POINT", label: "Point: 1,234.50" },
  { value: "COMMA", label: "Comma: 1.234,50" },
];
const asShown = { placeholder: "As the file shows", allowDeselect: false };

/** Corrects which column is read as what. Only a match that has been checked can be imported. */
export function MatchForm({ of }: { of: ImportSummaryFragment & ImportMatchFragment }) {
  const start = useWrite(StartImport);
  const names = of.fields.map(({ name }) => name);
  const form = useForm({
    initialValues: {
      readAs: of.columns.map((_, index) => of.fields.find(({ column }) => column === index)?.name ?? null),
      fixed: Object.fromEntries(of.fields.map(({ name, value }) => [name, value ?? ""])),
      dateOrder: of.dateOrder ?? null,
      decimalMark: of.decimalMark ?? null,
    },
  });
  const { readAs, fixed } = form.values;
  const isChecked = of.status === "CHECKED" && of.created > 0 && !form.isDirty();
  const lacks = (...any: string[]) => names.includes(any[0] ?? "") && !any.some((name) => readAs.includes(name));
  const hasPay = readAs.some((name) => name === "Salary min" || name === "Salary max");

  function match(index: number, name: string | null) {
    form.setFieldValue(
      "readAs",
      readAs.map((other, at) => (at === index ? name : other === name ? null : other)),
    );
  }

  function submit({ dateOrder, decimalMark }: typeof form.values) {
    const fields = names.map((name) =>
      readAs.includes(name) ? { name, column: readAs.indexOf(name) } : { name, value: fixed[name] },
    );
    return start({ id: of.id, dryRun: !isChecked, input: { fields, dateOrder, decimalMark, timeZone } });
  }

  return (
    <Card>
      <Form
        form={form}
        onSubmit={submit}
        submitLabel={isChecked ? `Add ${counted(of.created, of.kind.replace(/s$/, ""))}` : "Check the file"}
      >
        <Title order={2}>Columns</Title>
        <Table layout="fixed" aria-label="Columns" style={{ overflowWrap: "anywhere" }}>
          <Table.Thead>
            <Table.Tr>
              <Table.Th>In the file</Table.Th>
              <Table.Th>Read as</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {of.columns.map(({ header, examples }, index) => {
              const label = header || `Column ${index + 1}`;
              return (
                // oxlint-disable-next-line react/no-array-index-key -- A column is its place, and headers can repeat.
                <Table.Tr key={index}>
                  <Table.Td>
                    {label}
                    <Text size="xs" c="dimmed" lineClamp={1}>
                      {examples.join(" · ")}
                    </Text>
                  </Table.Td>
                  <Table.Td>
                    <Select
                      aria-label={`Read ${label} as`}
                      placeholder="Not read"
                      clearable
                      clearButtonProps={{ "aria-label": `Do not read ${label}` }}
                      data={names}
                      value={readAs[index]}
                      onChange={(name) => match(index, name)}
                    />
                  </Table.Td>
                </Table.Tr>
              );
            })}
          </Table.Tbody>
        </Table>
        {lacks("Job", "Job ID") && (
          <Input.Wrapper label="The job that they all applied to" labelElement="div">
            <JobSelect
              placeholder="Choose a job"
              value={fixed.Job || undefined}
              onChange={(id) => form.setFieldValue("fixed.Job", id ?? "")}
            />
          </Input.Wrapper>
        )}
        <FieldRow>
          <Select
            label="Date order"
            description={`Times without a zone are in ${timeZone}.`}
            inputWrapperOrder={["label", "input", "description", "error"]}
            data={dateOrders}
            {...asShown}
            {...form.getInputProps("dateOrder")}
          />
          {hasPay && (
            <Select label="Decimal mark" data={decimalMarks} {...asShown} {...form.getInputProps("decimalMark")} />
          )}
          {hasPay && lacks("Currency") && (
            <TextInput label="Currency of all pay" maxLength={3} {...form.getInputProps("fixed.Currency")} />
          )}
          {hasPay && lacks("Salary period") && (
            <Select
              label="Period of all pay"
              data={["Yearly", "Monthly", "Hourly"]}
              allowDeselect={false}
              {...form.getInputProps("fixed.Salary period")}
            />
          )}
        </FieldRow>
        {isChecked && (
          <Text size="sm" ta="right">
            {of.refused > 0 && "The refused rows are left out. "}An import cannot be undone as a whole.
          </Text>
        )}
      </Form>
    </Card>
  );
}
