import { NavLink, Stack, Text } from "@mantine/core";
import { SquareTerminal, Table2 } from "lucide-react";
import { NavLink as RouterLink } from "react-router";
import { usePersonas } from "~/demo/usePersonas";
import { useSession } from "~/session/session";
import { type Section, sectionsOf } from "./sections";

const linkStyle = { py: 6, bdrs: "md" };

export function Navigation({ onNavigate }: { onNavigate: () => void }) {
  const isDemo = usePersonas().personas.length > 0;
  const explore: Section = {
    title: "Explore",
    links: isDemo ? [{ label: "Who sees what", to: "/personas", icon: Table2 }] : [],
  };
  const sections = [...sectionsOf(useSession().viewer), explore];
  return (
    <Stack gap="md">
      {sections.map((section, index) => (
        <section key={index} aria-label={section.title}>
          <Text size="xs" fw={600} c="dimmed" px="sm" py={6} truncate>
            {section.title}
          </Text>
          {section.links.map(({ label, to, icon: Icon }) => (
            <NavLink
              key={to}
              component={RouterLink}
              to={to}
              label={label}
              leftSection={<Icon size={16} />}
              onClick={onNavigate}
              {...linkStyle}
            />
          ))}
          {section === explore && (
            <NavLink
              href="/playground"
              label="API playground"
              leftSection={<SquareTerminal size={16} />}
              {...linkStyle}
            />
          )}
        </section>
      ))}
    </Stack>
  );
}
