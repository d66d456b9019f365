import { GraphiQL } from "graphiql";
import { useActionState, startTransition } from "react";
import type { Persona } from "~/demo/personas";
import logo from "~/shell/logo.svg";
import { demoTabs, plainTabs } from "./examples";
import { type Identity, identityOf } from "./identity";

export function Playground({ personas, first }: { personas: Persona[]; first: Identity }) {
  const [identity, become] = useActionState((_: Identity, email: string) => identityOf(personas, email), first);
  const isDemo = personas.length > 0;
  const brand = (
    <div className="brand">
      <a href="/">
        <img src={logo} alt="" width={22} height={22} /> Hiregate
      </a>
      {isDemo && (
        <label>
          Run as
          <select value={identity.email} onChange={({ target: { value } }) => startTransition(() => become(value))}>
            {personas.map(({ email, label }) => (
              <option key={email} value={email}>
                {label}
              </option>
            ))}
            <option value="">Guest</option>
          </select>
        </label>
      )}
      {identity.failure && <span role="alert">{identity.failure}</span>}
    </div>
  );
  return <GraphiQL transport={identity.transport} brand={brand} defaultTabs={isDemo ? demoTabs : plainTabs} />;
}
