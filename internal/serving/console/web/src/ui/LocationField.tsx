import { api, result } from "../api/client";
import type { Location } from "../api/types";
import { second } from "../format/time";
import { SelectField } from "./fields";
import { type Load, useLoad } from "./useLoad";

/** The shop's locations, in the order in which orders go to them. */
export const readLocations = async (signal?: AbortSignal) => (await result(api.GET("/v1/locations", { signal }))).items;

export const useLocations = (): Load<Location[]> => useLoad(readLocations, [], 5 * second);

interface LocationFieldProps {
  name?: string;
  label: string;
  /** The label of the choice that names no location, if there is such a choice. */
  none?: string;
}

/** A choice of location. A shop with only one is not asked. */
export function LocationField({ name = "location", label, none }: LocationFieldProps) {
  const locations = useLocations().data ?? [];
  if (locations.length < 2) return null;
  const options = locationOptions(locations);
  return <SelectField name={name} label={label} options={none ? [["", none], ...options] : options} />;
}

export function locationOptions(locations: Location[]): [value: string, label: string][] {
  return locations.map(({ id, sells }) => [id, sells ? id : `${id} (does not sell)`]);
}
