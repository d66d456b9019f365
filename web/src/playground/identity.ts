import type { Transport } from "@graphiql/toolkit";
import { detailsOf } from "~/api/errors";
import type { Persona } from "~/demo/personas";
import { signIn } from "~/session/accounts";
import { transportFor } from "./transport";

/** Whom the playground runs operations as. */
export interface Identity {
  /** Empty for a guest. */
  email: string;
  transport: Transport;
  /** Why it is a guest and not the persona that was asked for. */
  failure?: string;
}

export async function identityOf(personas: Persona[], email: string): Promise<Identity> {
  const guest = { email: "", transport: transportFor(null) };
  const persona = personas.find((candidate) => candidate.email === email);
  if (!persona) return guest;
  try {
    return { email, transport: transportFor(await signIn({ email, password: persona.password })) };
  } catch (error) {
    return { ...guest, failure: detailsOf(error).message };
  }
}
