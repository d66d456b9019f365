import { Avatar, Button, Menu, Text, UnstyledButton } from "@mantine/core";
import { Building2, KeyRound, LogOut } from "lucide-react";
import { Link } from "react-router";
import { useSession } from "~/session/session";

export function AccountMenu() {
  const { viewer, switchTo } = useSession();
  if (!viewer)
    return (
      <Button component={Link} to="/sign-in" px="sm" flex="none">
        Sign in
      </Button>
    );
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <UnstyledButton aria-label="Account">
          <Avatar name={viewer.user.name} color="initials" size={34} />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>
          <Text size="sm" fw={600} c="dark">
            {viewer.user.name}
          </Text>
          {viewer.user.email}
        </Menu.Label>
        <Menu.Item component={Link} to="/account" leftSection={<KeyRound size={14} />}>
          My account
        </Menu.Item>
        <Menu.Item component={Link} to="/register" leftSection={<Building2 size={14} />}>
          Register an employer
        </Menu.Item>
        <Menu.Item leftSection={<LogOut size={14} />} onClick={() => switchTo(null)}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
