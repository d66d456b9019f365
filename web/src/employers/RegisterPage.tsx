import { Card } from "@mantine/core";
import { useNavigate } from "react-router";
import { Page } from "~/ui/Page";
import { EmployerForm } from "./EmployerForm";

export function RegisterPage() {
  const navigate = useNavigate();
  return (
    <Page
      title="Register an employer"
      description="You become its admin. It can publish jobs once the platform has verified it."
    >
      <Card>
        <EmployerForm onDone={(id) => void navigate(`/employers/${id}/company`)} />
      </Card>
    </Page>
  );
}
