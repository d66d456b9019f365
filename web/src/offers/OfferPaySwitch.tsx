import { Card, Switch } from "@mantine/core";
import { mayUpdate } from "~/access/access";
import { useWrite } from "~/api/useWrite";
import { UpdateEmployer } from "~/employers/EmployerForm";
import type { EmployerCardFragment } from "~/gql/graphql";
import { useQuestion } from "~/ui/useQuestion";

export function OfferPaySwitch({ employer }: { employer: EmployerCardFragment }) {
  const { id, restrictsOfferPay: isOn } = employer;
  const update = useWrite(UpdateEmployer);
  const { ask, dialog } = useQuestion();
  const flip = () =>
    ask({
      label: isOn ? "Show the pay" : "Restrict the pay",
      question: isOn
        ? "Every recruiter sees the pay in each offer that they can open, earlier ones too."
        : "Recruiters stop seeing the pay in offers at once, also in those that they drafted, unless they are the job's hiring manager or a recruiter on its team.",
      positive: true,
      action: () => update({ id, input: { restrictsOfferPay: !isOn }, ifUpdatedAt: employer.updatedAt }),
    });
  return (
    <Card>
      <Switch
        label="Restrict offered pay"
        description="Only admins, the applicant, and the hiring managers and recruiters on a job's team see the pay in its offers."
        wrapperProps={{ "data-action": true }}
        checked={isOn ?? false}
        disabled={!mayUpdate(employer, "restrictsOfferPay")}
        onChange={flip}
      />
      {dialog}
    </Card>
  );
}
