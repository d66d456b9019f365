import { ActionIcon, Anchor, Card, Group, Menu, Text } from "@mantine/core";
import { Ellipsis, Star } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { Link } from "react-router";
import { movesOf } from "~/access/access";
import { panelLink } from "~/applications/ApplicationPanel";
import { labelsFor } from "~/applications/moves";
import type { PipelineCardFragment } from "~/gql/graphql";
import { Confidential } from "~/jobs/Confidential";
import { Ago } from "~/ui/time";
import { stages } from "./column";
import classes from "./pipeline.module.css";
import type { Board } from "./useBoard";

const steps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export function BoardCard({ card, board }: { card: PipelineCardFragment; board: Board }) {
  const name = card.candidate?.fullName ?? "Unnamed";
  const moves = movesOf(card, labelsFor(card));

  // A moved card is a new element in another column, so the focus has to follow it there.
  const link = useRef<HTMLAnchorElement>(null);
  const justMoved = board.lastMove?.card.id === card.id && board.lastMove.to === card.stage;
  useEffect(() => {
    if (justMoved && document.activeElement === document.body) link.current?.focus();
  }, [justMoved]);

  function moveByKey(event: KeyboardEvent) {
    const step = event.shiftKey ? steps[event.key] : undefined;
    const move = step && moves.find(({ to }) => to === stages[stages.indexOf(card.stage) + step]);
    // A held key would carry the card through every stage.
    if (!move || event.repeat) return;
    event.preventDefault();
    board.move(card, move.to);
  }

  return (
    <Card
      component="article"
      aria-label={name}
      padding="sm"
      className={classes.card}
      draggable={moves.length > 0}
      onDragStart={(event) => {
        // Some browsers start no drag that carries nothing.
        event.dataTransfer.setData("application/x-hiregate-card", card.id);
        board.setDragged(card);
      }}
      onDragEnd={() => board.setDragged(null)}
    >
      <Group justify="space-between" wrap="nowrap" gap={4}>
        <Anchor
          ref={link}
          component={Link}
          to={panelLink(card.id)}
          className={classes.open}
          draggable={false}
          onKeyDown={moveByKey}
          aria-keyshortcuts="Shift+ArrowLeft Shift+ArrowRight"
          size="sm"
          fw={600}
          c="inherit"
          underline="never"
          truncate
        >
          {name}
        </Anchor>
        {moves.length > 0 && (
          <Menu position="bottom-end">
            <Menu.Target>
              <ActionIcon variant="subtle" color="gray" size={24} data-action aria-label={`Move ${name}`}>
                <Ellipsis size={16} />
              </ActionIcon>
            </Menu.Target>
            <Menu.Dropdown>
              {moves.map(({ to, label }) => (
                <Menu.Item key={to} onClick={() => board.move(card, to)}>
                  {label}
                </Menu.Item>
              ))}
            </Menu.Dropdown>
          </Menu>
        )}
      </Group>
      <Text size="xs" truncate>
        {card.job?.title}
      </Text>
      <Confidential of={card} />
      <Group justify="space-between" mt={6}>
        <Text size="xs" c="dimmed">
          <Ago time={card.lastActivityAt} />
        </Text>
        {card.rating && (
          <Group gap={3} fz="xs" c="dimmed" title={`Rated ${card.rating} of 5`}>
            <Star size={12} fill="var(--mantine-color-yellow-5)" strokeWidth={0} />
            {card.rating}
          </Group>
        )}
      </Group>
    </Card>
  );
}

/** Keeps the place of a card that a colleague has moved, until its column is free to close the gap. */
export function MovedCard({ card }: { card: PipelineCardFragment }) {
  return (
    <Card padding="sm" bg="transparent" c="dimmed">
      <Text size="sm" fw={600} lh="24px" truncate>
        {card.candidate?.fullName}
      </Text>
      <Text size="xs" truncate>
        {card.job?.title}
      </Text>
      <Confidential of={card} />
      <Text size="xs" mt={6}>
        Has just moved
      </Text>
    </Card>
  );
}
