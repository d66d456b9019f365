import { Badge, Select, Switch } from "@mantine/core";
import { mayUpdate } from "~/access/access";
import { Masked } from "~/access/Masked";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { AccessLevel, type MemberFragment, type UpdateEmployerMemberInput } from "~/gql/graphql";
import { ConfirmButton } from "~/ui/DialogButton";
import { labelOf, optionsOf } from "~/ui/format";
import { RowCard } from "~/ui/RowCard";
import { showError } from "~/ui/showError";

const UpdateMember = graphql(`
  mutation UpdateMember($id: ID!, $input: UpdateEmployerMemberInput!) {
    updateEmployerMember(id: $id, input: $input) {
      id
    }
  }
`);

const DeleteMember = graphql(`
  mutation DeleteMember($id: ID!) {
    deleteEmployerMember(id: $id) {
      deletedId
    }
  }
`);

export function MemberCard({ member }: { member: MemberFragment }) {
  const { id, user } = member;
  const update = useWrite(UpdateMember);
  const remove = useWrite(DeleteMember);
  const save = (input: UpdateEmployerMemberInput) => void update({ id, input }).catch(showError);
  return (
    <RowCard
      title={user?.name}
      status={member.isActive ? undefined : "INACTIVE"}
      subtitle={user && <Masked row={user} field="email" label="Email hidden from you" />}
      actions={
        <>
          {member.access.canDelete && (
            <ConfirmButton
              label="Remove"
              question={`Remove ${user?.name} from the team?`}
              action={() => remove({ id })}
            />
          )}
          {mayUpdate(member, "isActive") && (
            <Switch
              label="Active"
              size="xs"
              mx="xs"
              checked={member.isActive}
              onChange={() => save({ isActive: !member.isActive })}
            />
          )}
          {mayUpdate(member, "accessLevel") ? (
            <Select
              aria-label="Access level"
              size="xs"
              w={120}
              allowDeselect={false}
              data={optionsOf(AccessLevel)}
              value={member.accessLevel}
              onChange={(accessLevel) => save({ accessLevel })}
            />
          ) : (
            <Badge color="gray">{labelOf(member.accessLevel)}</Badge>
          )}
        </>
      }
    />
  );
}
