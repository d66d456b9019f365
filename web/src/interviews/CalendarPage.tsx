import { useQuery } from "@apollo/client/react";
import { ActionIcon, Button, Card, Text } from "@mantine/core";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { useChanges } from "~/api/useChanges";
import { ApplicationPanel, panelLink } from "~/applications/ApplicationPanel";
import { graphql } from "~/gql";
import { ExportButton } from "~/sheets/ExportButton";
import { useEmployer } from "~/shell/Workspace";
import { useParam } from "~/ui/address";
import { formatTime, joined, labelOf, zoneOf } from "~/ui/format";
import { Empty, Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { useEveryPage } from "~/ui/paging";
import { colorOf } from "~/ui/Status";
import { dayOf, toLocalInput } from "~/ui/values";
import classes from "./calendar.module.css";

const Calendar = graphql(`
  query Calendar($employerId: ID!, $from: DateTime!, $before: DateTime!, $after: String) {
    list: interviews(
      filter: { employerId: $employerId, scheduledFrom: $from, scheduledBefore: $before }
      first: 100
      after: $after
    ) {
      edges {
        node {
          id
          scheduledAt
          mode
          status
          application {
            id
            job {
              id
              title
            }
            candidate {
              id
              fullName
            }
          }
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const daysShown = 21;

/** Local midnight, some days from the Monday of the week that holds a day. */
function dayFrom(day: Date, offset: number) {
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() - ((day.getDay() + 6) % 7) + offset);
}

export function CalendarPage() {
  const employerId = useEmployer().id;
  const [today] = useState(() => new Date());
  const [week = "", setWeek] = useParam("week");
  const shown = /^[12]\d{3}-\d\d-\d\d$/.test(week) && Date.parse(week) ? new Date(`${week}T00:00`) : today;
  const dayAt = (offset: number) => dayFrom(shown, offset);
  const turn = (days: number) => setWeek(dayOf(toLocalInput(dayAt(days).toISOString())));
  const [from, before] = [dayAt(0).toISOString(), dayAt(daysShown).toISOString()];
  const query = useQuery(Calendar, { variables: { employerId, from, before } });
  const interviews = useEveryPage(query);
  useChanges("interviews", employerId, query);

  const days = Array.from({ length: daysShown }, (_, index) => dayAt(index));
  const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "long" }).formatRange(dayAt(0), dayAt(daysShown - 1));
  const zones = [...new Set(days.map(zoneOf))].join(", then ");
  const actions = (
    <>
      <ActionIcon variant="default" size={36} aria-label="A week earlier" onClick={() => turn(-7)}>
        <ChevronLeft size={16} />
      </ActionIcon>
      <Button variant="default" onClick={() => setWeek(undefined)}>
        Today
      </Button>
      <ActionIcon variant="default" size={36} aria-label="A week later" onClick={() => turn(7)}>
        <ChevronRight size={16} />
      </ActionIcon>
      <ExportButton list="interviews" filter={{ employerId, scheduledFrom: from, scheduledBefore: before }} />
    </>
  );
  return (
    <Page wide title="Interviews" description={`${dates}. Times are in ${zones}.`} actions={actions}>
      <Loaded query={query}>
        {() => (
          <>
            {interviews.length === 0 && (
              <Empty>No interviews in these weeks. Schedule one from an applicant's panel in the pipeline.</Empty>
            )}
            <div className={classes.calendar}>
              {days.map((day) => (
                <div
                  key={day.getTime()}
                  className={classes.day}
                  aria-current={day.toDateString() === today.toDateString() ? "date" : undefined}
                >
                  <Text size="xs" fw={600} className={classes.date}>
                    {day.toLocaleDateString(undefined, { weekday: "short", day: "numeric", month: "short" })}
                  </Text>
                  {interviews
                    .filter(({ scheduledAt }) => new Date(scheduledAt).toDateString() === day.toDateString())
                    .map(({ id, scheduledAt, mode, status, application }) => (
                      <Card
                        key={id}
                        component={Link}
                        to={panelLink(application.id)}
                        className="pressable"
                        padding={8}
                        bg={`${colorOf(status)}.0`}
                      >
                        <Text size="xs" c="dimmed">
                          {joined(formatTime(scheduledAt), labelOf(status === "SCHEDULED" ? mode : status))}
                        </Text>
                        <Text size="sm" fw={600} truncate>
                          {application.candidate?.fullName}
                        </Text>
                        <Text size="xs" truncate>
                          {application.job?.title}
                        </Text>
                      </Card>
                    ))}
                </div>
              ))}
            </div>
          </>
        )}
      </Loaded>
      <ApplicationPanel />
    </Page>
  );
}
