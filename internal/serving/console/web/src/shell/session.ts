import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { api, result } from "../api/client";
import { isRefusal } from "../api/failure";

/** Who is using the console. */
export interface Session {
  /** An admin key has none. */
  tenant?: string;
  keyName: string;
  admin: boolean;
  readOnly: boolean;
}

export const SessionContext = createContext<Session>({ keyName: "", admin: false, readOnly: true });

export const useSession = () => useContext(SessionContext);

/** Asks orderd whose a key is. It gives null if the key is unknown, or if there is none and one is needed. */
export async function identify(key: string | null): Promise<Session | null> {
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  try {
    const me = await result(api.GET("/v1/me", { headers }));
    return { tenant: me.tenant, keyName: me.name, admin: false, readOnly: me.read_only };
  } catch (caught) {
    if (isRefusal(caught, "unauthenticated")) return null;
    if (!key || !isRefusal(caught, "forbidden")) throw caught;
  }
  // Only an admin key is forbidden to ask that.
  const admin = await result(api.GET("/admin/v1/me", { headers }));
  return { keyName: admin.name || "Admin key", admin: true, readOnly: admin.read_only };
}
