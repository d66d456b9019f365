import { useMutation, useQuery } from "@apollo/client/react";
import { Checkbox, Fieldset, SimpleGrid, Stack } from "@mantine/core";
import { useState } from "react";
import { graphql } from "~/gql";
import type { NotificationKind } from "~/gql/graphql";
import { useSession } from "~/session/session";
import { Loaded } from "~/ui/Loaded";
import { showError } from "~/ui/showError";

const MyMailPreferences = graphql(`
  query MyMailPreferences {
    viewer {
      id
      mailPreferences {
        kind
        byMail
      }
    }
  }
`);

const SetMailPreference = graphql(`
  mutation SetMailPreference($kind: NotificationKind!, $byMail: Boolean!) {
    setMailPreference(kind: $kind, byMail: $byMail) {
      kind
    }
  }
`);

type Audience = "Applications and interviews" | "Hiring" | "Reviews for the platform";

const kinds: Record<NotificationKind, [Audience, string]> = {
  APPLICATION_STAGE_CHANGED: ["Applications and interviews", "An application moves on or ends"],
  INTERVIEW_SCHEDULED: ["Applications and interviews", "An interview is booked"],
  INTERVIEW_CHANGED: ["Applications and interviews", "An interview is moved or cancelled"],
  INTERVIEW_REMINDER: ["Applications and interviews", "An interview is within a day"],
  OFFER_RECEIVED: ["Applications and interviews", "I receive an offer"],
  OFFER_STATUS_CHANGED: ["Applications and interviews", "An offer is decided or withdrawn"],
  CREDENTIAL_REVIEWED: ["Applications and interviews", "My credential is reviewed"],
  CREDENTIAL_EXPIRING: ["Applications and interviews", "My credential expires soon"],
  REPORT_STATUS_CHANGED: ["Applications and interviews", "My report is dealt with"],
  INVITED_TO_APPLY: ["Applications and interviews", "An employer invites me to apply"],
  APPLICATION_RECEIVED: ["Hiring", "An application arrives"],
  INQUIRY_RECEIVED: ["Hiring", "An inquiry arrives"],
  OFFER_APPROVAL_REQUESTED: ["Hiring", "An offer needs my approval"],
  JOB_STATUS_CHANGED: ["Hiring", "A job is reviewed, paused or closed"],
  EMPLOYER_STATUS_CHANGED: ["Hiring", "The company is reviewed"],
  MEMBER_JOINED: ["Hiring", "Someone joins the team"],
  MEMBERSHIP_CHANGED: ["Hiring", "A seat in the team changes"],
  JOB_TEAM_JOINED: ["Hiring", "I join a job's hiring team"],
  NOTE_MENTION: ["Hiring", "A note mentions me"],
  EMPLOYER_SUBMITTED: ["Reviews for the platform", "An employer waits for review"],
  EMPLOYER_ENDORSED: ["Reviews for the platform", "An employer is endorsed"],
  JOB_SUBMITTED: ["Reviews for the platform", "A job waits for review"],
  CREDENTIAL_SUBMITTED: ["Reviews for the platform", "A credential waits for review"],
  REPORT_FILED: ["Reviews for the platform", "A report is filed"],
};

export function MailPreferences() {
  const { viewer } = useSession();
  const query = useQuery(MyMailPreferences);
  const [save] = useMutation(SetMailPreference);
  // A box answers at once, and goes back if the server refuses.
  const [chosen, setChosen] = useState<Partial<Record<NotificationKind, boolean>>>({});
  const audiences: Audience[] = ["Applications and interviews"];
  if (viewer?.memberships.length) audiences.push("Hiring");
  if (viewer?.user.platformRole) audiences.push("Reviews for the platform");

  function choose(kind: NotificationKind, byMail: boolean) {
    setChosen((before) => ({ ...before, [kind]: byMail }));
    save({ variables: { kind, byMail } }).catch((error: unknown) => {
      setChosen((before) => ({ ...before, [kind]: !byMail }));
      showError(error);
    });
  }

  return (
    <Loaded query={query}>
      {(data) => (
        <SimpleGrid cols={{ base: 1, md: audiences.length }}>
          {audiences.map((audience) => (
            <Fieldset key={audience} legend={audience} variant="unstyled">
              <Stack gap="xs">
                {data.viewer?.mailPreferences
                  .filter(({ kind }) => kinds[kind][0] === audience)
                  .map(({ kind, byMail }) => (
                    <Checkbox
                      key={kind}
                      label={kinds[kind][1]}
                      checked={chosen[kind] ?? byMail}
                      onChange={(event) => choose(kind, event.currentTarget.checked)}
                    />
                  ))}
              </Stack>
            </Fieldset>
          ))}
        </SimpleGrid>
      )}
    </Loaded>
  );
}
