import { ApolloProvider, useQuery } from "@apollo/client/react";
import { Box } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { type ReactNode, startTransition, useState } from "react";
import { useNavigate } from "react-router";
import { createSessionClient } from "~/api/client";
import { Loaded } from "~/ui/Loaded";
import { signOut } from "./accounts";
import { type Session, SessionContext, ViewerDocument } from "./session";

// Each tab has its own session, so two tabs can be two people.
const storageKey = "hiregate.token";

export function SessionProvider({ children }: { children: ReactNode }) {
  const [token, setToken] = useState(() => sessionStorage.getItem(storageKey));
  const navigate = useNavigate();

  function keep(next: string | null) {
    if (next) sessionStorage.setItem(storageKey, next);
    else sessionStorage.removeItem(storageKey);
    notifications.clean();
    // The router changes page in a transition. Joining it keeps the new person off the last person's page.
    startTransition(() => setToken(next));
  }

  function switchTo(next: string | null, path = "/") {
    keep(next);
    void navigate(path);
    if (token) signOut(token);
  }

  function expire() {
    // A request of the last session may be refused after the next one has begun.
    if (sessionStorage.getItem(storageKey) !== token) return;
    keep(null);
    notifications.show({ message: "Your session has ended. Sign in again." });
  }

  // The key throws away the client and every component's state along with the token.
  return (
    <Client key={token} token={token} switchTo={switchTo} onExpired={expire}>
      {children}
    </Client>
  );
}

type ClientProps = Omit<Session, "viewer"> & { onExpired: () => void; children: ReactNode };

function Client({ token, switchTo, onExpired, children }: ClientProps) {
  const [client] = useState(() => createSessionClient(token, onExpired));
  const query = useQuery(ViewerDocument, { client });
  return (
    <ApolloProvider client={client}>
      <Box p={query.data ? 0 : "xl"}>
        <Loaded query={query}>
          {({ viewer }) => (
            <SessionContext value={{ token, viewer: viewer ?? null, switchTo }}>{children}</SessionContext>
          )}
        </Loaded>
      </Box>
    </ApolloProvider>
  );
}
