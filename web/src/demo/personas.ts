export interface Persona {
  email: string;
  password: string;
  label: string;
  description: string;
}

/** The demo's accounts. Only `hiregate demo` has this route, so the list is empty everywhere else. */
export const personas: Promise<Persona[]> = fetch("/demo/personas", { headers: { Accept: "application/json" } })
  .then((response) => (response.ok ? (response.json() as Promise<Persona[]>) : []))
  .catch(() => []);
