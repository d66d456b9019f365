import { useQuery } from "@apollo/client/react";
import { Group, Select, TextInput } from "@mantine/core";
import { useParams } from "react-router";
import { nameOfType } from "~/api/words";
import { graphql } from "~/gql";
import { AuditAction } from "~/gql/graphql";
import { ExportButton } from "~/sheets/ExportButton";
import { useListParam, useParam, useSearch } from "~/ui/address";
import { SearchInput } from "~/ui/fields";
import { capitalised } from "~/ui/format";
import { OnlyOne } from "~/ui/Notice";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { AuditEntry } from "./AuditEntry";

const AuditTrail = graphql(`
  query AuditTrail($filter: AuditEventFilter!, $after: String) {
    list: auditEvents(filter: $filter, after: $after) {
      edges {
        node {
          ...AuditEntry
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const employerTypes = [
  "Application",
  "Interview",
  "Offer",
  "Inquiry",
  "Job",
  "JobRevision",
  "JobMember",
  "JobInvitation",
  "ScreeningQuestion",
  "ScreeningAnswer",
  "InquiryAnswer",
  "Note",
  "Scorecard",
  "CriterionRating",
  "Employer",
  "EmployerRevision",
  "EmployerMember",
  "Invitation",
  "ApiKey",
  "Webhook",
];
const platformTypes = [
  ...employerTypes,
  "Candidate",
  "CandidateCredential",
  "Report",
  "User",
  "Skill",
  "CredentialType",
];
const actions: Record<AuditAction, string> = {
  CREATE: "Added",
  UPDATE: "Edited",
  MOVE: "Moved",
  DELETE: "Deleted",
  SIGN_IN: "Signed in",
  SIGN_IN_FAILED: "Failed to sign in",
};

/** The moment that a day in the address ends, for the viewer. */
function endOf(day: string | undefined) {
  const end = new Date(`${day}T23:59:59.999`);
  return end.getFullYear() >= 1900 ? end.toISOString() : undefined;
}

/** One employer's trail under its address, and every one that the viewer reads anywhere else. */
export function AuditPage() {
  const { employerId } = useParams();
  const [search, setSearch] = useSearch();
  const [subjectType, setSubjectType] = useParam("kind");
  const [action, setAction] = useListParam("action", AuditAction);
  const [until, setUntil] = useParam("until", { replace: true });
  const [subjectId] = useParam("about");
  const [apiKeyId] = useParam("key");
  const filter = { employerId, search, subjectType, subjectId, apiKeyId, action, createdBefore: endOf(until) };
  const query = useQuery(AuditTrail, { variables: { filter } });
  return (
    <Page
      title="Audit trail"
      description="Who changed what, newest first. It names what changed, and never keeps the text."
      actions={<ExportButton list="auditEvents" filter={filter} />}
    >
      <Group gap="xs" align="flex-end">
        <SearchInput label="Search by person" value={search} onSearch={setSearch} />
        <Select
          aria-label="About"
          placeholder="About anything"
          flex="1 1 170px"
          clearable
          data={(employerId ? employerTypes : platformTypes).map((value) => ({
            value,
            label: capitalised(nameOfType(value)),
          }))}
          value={subjectType ?? null}
          onChange={(type) => setSubjectType(type)}
        />
        <Select<AuditAction>
          aria-label="Action"
          placeholder="Any action"
          flex="1 1 130px"
          clearable
          data={Object.values(AuditAction).map((value) => ({ value, label: actions[value] }))}
          value={action?.[0] ?? null}
          onChange={(chosen) => setAction(chosen ? [chosen] : undefined)}
        />
        <TextInput
          label="Up to"
          type="date"
          max="9999-12-31"
          defaultValue={until}
          onChange={({ currentTarget }) => setUntil(currentTarget.value)}
        />
      </Group>
      {subjectId && <OnlyOne param="about" noun="item's history" />}
      {apiKeyId && <OnlyOne param="key" noun="key's changes" />}
      <Paged query={query} spacing={6} empty="Nothing matches.">
        {(event) => <AuditEntry event={event} showsEmployer={!employerId} />}
      </Paged>
    </Page>
  );
}
