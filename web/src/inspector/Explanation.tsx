import { Accordion, Alert, Badge, Card, Group, Text } from "@mantine/core";
import { graphql } from "~/gql";
import type { ExplanationFragment, OperationFragment } from "~/gql/graphql";
import { useEmployerIfAny } from "~/shell/Workspace";
import { Section } from "~/ui/Facts";
import { counted, joined, labelOf } from "~/ui/format";
import { Finding, Verdict } from "./Finding";

graphql(`
  fragment Operation on OperationExplanation {
    operation
    to
    allowed
    veto
    gateway {
      allowed
      rows
      note
    }
    database {
      allowed
      rows
      note
    }
    rules {
      ...Rule
    }
  }
`);

graphql(`
  fragment Explanation on Explanation {
    summary
    warnings
    roles {
      role
      employerName
      ignored
    }
    operations {
      ...Operation
    }
    parents {
      field
      operations {
        ...Operation
      }
    }
    masks {
      fields
      visible
      rows
      rules {
        ...Rule
      }
    }
  }
`);

export function Explanation({
  of: { summary, warnings, roles, operations, parents, masks },
}: {
  of: ExplanationFragment;
}) {
  return (
    <>
      {warnings.map((warning) => (
        <Alert key={warning} color="red">
          {warning}
        </Alert>
      ))}
      <Card padding="md">
        <Text fw={600}>{summary}</Text>
        <Group gap={6} mt="xs">
          {roles.map(({ role, employerName, ignored }, index) => (
            <Badge key={index} color={ignored ? "gray" : "indigo"}>
              {joined(labelOf(role), employerName, ignored)}
            </Badge>
          ))}
        </Group>
      </Card>
      <Operations title="Operations" operations={operations} open />
      {parents.map(({ field, operations }) => (
        <Operations key={field} title={`Inherited through ${field}`} operations={operations} />
      ))}
      {masks.length > 0 && (
        <Section title="Masked fields">
          <Accordion multiple variant="contained" bg="white" bdrs="md">
            {masks.map(({ fields, visible, rows, rules }) => (
              <Finding key={fields.join()} title={fields.join(", ")} allowed={visible} rules={rules}>
                <Verdict allowed={visible}>
                  {visible ? joined("Visible", rows != null && counted(rows, "row")) : "Masked"}
                </Verdict>
              </Finding>
            ))}
          </Accordion>
        </Section>
      )}
    </>
  );
}

function Operations({ title, operations, open }: { title: string; operations: OperationFragment[]; open?: boolean }) {
  // An employer's admin is given the gateway's verdict alone.
  const bothLayers = !useEmployerIfAny();
  return (
    <Section title={title}>
      <Accordion multiple variant="contained" bg="white" bdrs="md" defaultValue={open ? ["Read"] : []}>
        {operations.map(({ operation, to, allowed, veto, gateway, database, rules }) => {
          const name = to ? `Move to ${labelOf(to).toLowerCase()}` : labelOf(operation);
          return (
            <Finding
              key={name}
              title={name}
              allowed={allowed}
              rules={rules}
              note={joined(veto, gateway.note, bothLayers && database.note)}
            >
              {Object.entries(bothLayers ? { Gateway: gateway, Database: database } : { Allowed: gateway }).map(
                ([layer, verdict]) => (
                  <Verdict key={layer} allowed={verdict.allowed}>
                    {layer}: {verdict.rows == null ? (verdict.allowed ? "yes" : "no") : counted(verdict.rows, "row")}
                  </Verdict>
                ),
              )}
            </Finding>
          );
        })}
      </Accordion>
    </Section>
  );
}
