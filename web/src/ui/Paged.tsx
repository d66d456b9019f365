import { SimpleGrid, type SimpleGridProps } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import { ActionButton } from "./ActionButton";
import { Empty, Loaded } from "./Loaded";
import { type ListQuery, nextCursorOf, nodesOf } from "./paging";

interface Props<Node> {
  query: ListQuery<Node>;
  empty: ReactNode;
  cols?: SimpleGridProps["cols"];
  spacing?: SimpleGridProps["spacing"];
  children: (node: Node) => ReactNode;
}

/** Every list: its loading, error and empty states, its rows, and a button for the next page. */
export function Paged<Node extends { id: string }>({ query, empty, cols = 1, spacing = "sm", children }: Props<Node>) {
  const nodes = nodesOf(query);
  const after = nextCursorOf(query);
  return (
    <Loaded query={query}>
      {() => (
        <>
          {nodes.length === 0 && !after ? (
            <Empty>{empty}</Empty>
          ) : (
            <SimpleGrid cols={cols} spacing={spacing}>
              {nodes.map((node) => (
                <Fragment key={node.id}>{children(node)}</Fragment>
              ))}
            </SimpleGrid>
          )}
          {after && (
            <ActionButton variant="default" mx="auto" action={() => query.fetchMore({ variables: { after } })}>
              Show more
            </ActionButton>
          )}
        </>
      )}
    </Loaded>
  );
}
