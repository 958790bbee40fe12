/** A flag of orderd stock import, as the page offers it. */
export interface Flag {
  name: string;
  label: string;
  kind: "text" | "check" | "time" | [value: string, label: string][];
  hint?: string;
  /** Whether a good file may need it. The others stay out of view until a message names them. */
  usual?: boolean;
}

const column = "Its header, or its number.";

const decimalMarks: Flag["kind"] = [
  ["", "Not stated"],
  ["point", "Point: 1,500 is 1500"],
  ["comma", "Comma: 1.500 is 1500"],
];

const encodings: Flag["kind"] = [
  ["", "UTF-8"],
  ["windows-1252", "Western (windows-1252)"],
  ["windows-1250", "Central European (windows-1250)"],
  ["windows-1251", "Cyrillic (windows-1251)"],
  ["windows-1253", "Greek (windows-1253)"],
  ["windows-1254", "Turkish (windows-1254)"],
  ["windows-1255", "Hebrew (windows-1255)"],
  ["windows-1256", "Arabic (windows-1256)"],
  ["windows-1257", "Baltic (windows-1257)"],
  ["windows-874", "Thai (windows-874)"],
  ["macintosh", "Mac Roman (macintosh)"],
  ["gbk", "Simplified Chinese (gbk)"],
  ["big5", "Traditional Chinese (big5)"],
  ["shift_jis", "Japanese (shift_jis)"],
  ["euc-kr", "Korean (euc-kr)"],
  ["utf-16le", "UTF-16 (utf-16le)"],
  ["utf-16be", "UTF-16 (utf-16be)"],
];

const readings: Flag["kind"] = [
  ["", "Not stated"],
  ["on-hand", "On hand: all that is on the shelf"],
  ["available", "Available: without what orders hold"],
];

export const flags: Flag[] = [
  { name: "as-of", label: "Counted at", kind: "time", hint: "What has shipped since then is taken off.", usual: true },
  { name: "to-location", label: "To location", kind: "text", hint: "Where the sum of the counts goes.", usual: true },
  { name: "reason", label: "Reason", kind: "text", hint: "Shown in each item's movements.", usual: true },
  { name: "set-terms", label: "Set terms", kind: "check", hint: "And names, of SKUs that exist too.", usual: true },
  { name: "counts", label: "Counts are", kind: readings },
  { name: "location", label: "Only this location", kind: "text", hint: "As the file names it." },
  { name: "sku-column", label: "Column of SKUs", kind: "text", hint: column },
  { name: "quantity-column", label: "Column of counts", kind: "text", hint: column },
  { name: "location-column", label: "Column of locations", kind: "text", hint: column },
  { name: "count-columns", label: "A column for each location", kind: "text", hint: "Such as Shop,Depot" },
  { name: "sheet", label: "Sheet", kind: "text", hint: "Its name, or its number." },
  { name: "skip-rows", label: "Rows to skip", kind: "text", hint: "Such as 7,12" },
  { name: "separator", label: "Separator", kind: "text", hint: "One character, or the word tab." },
  { name: "decimal", label: "Decimal mark", kind: decimalMarks },
  { name: "encoding", label: "Encoding", kind: encodings },
  { name: "by-location", label: "Keep locations apart", kind: "check", hint: "Even if the shop has only one." },
  { name: "create-locations", label: "Create missing locations", kind: "check" },
  { name: "overwrite", label: "Overwrite", kind: "check", hint: "Even where stock has moved since the export." },
  { name: "keep-conflicts", label: "Keep conflicts", kind: "check", hint: "In an export that has a time." },
  { name: "skip-fractions", label: "Skip fractions", kind: "check", hint: "Rows with a count such as 5.5." },
  { name: "sum-rows", label: "Add up repeated SKUs", kind: "check", hint: "As for lots." },
  { name: "skip-sku-lists", label: "Skip lists of SKUs", kind: "check", hint: "Rows with several, as Etsy's have." },
  { name: "no-header", label: "No header row", kind: "check" },
  { name: "ragged-rows", label: "Accept uneven rows", kind: "check", hint: "With more or fewer cells." },
  { name: "literal-quotes", label: "Lone quotes are text", kind: "check", hint: 'As in 5" pot.' },
  { name: "backslash-quotes", label: "Backslashes escape quotes", kind: "check" },
  { name: "literal-counts", label: "Counts as they stand", kind: "check", hint: "Even those the shop does not track." },
  { name: "literal-skus", label: "SKUs as they stand", kind: "check", hint: "Even 1.23E+11 or Total." },
];

/** Messages quote a file's text, which must stay as it is even if it looks like a flag. */
const quoteOrFlag = /(?<=^|[\s(])"(?:[^"\\]|\\.)*"(?=$|[\s),:…])|\b[Pp]ass (?=--|[a-z])|--([a-z-]+)/g;

export function flagsNamedIn(message: string): string[] {
  return [...message.matchAll(quoteOrFlag)].flatMap(([, name]) => name ?? []);
}

/** Rewords a message of the command's for someone who sees fields, and no flags. */
export function withLabels(message: string): string {
  return message.replace(quoteOrFlag, (found, name?: string) => {
    if (found === "pass ") return "use ";
    if (found === "Pass ") return "Use ";
    const flag = flags.find((known) => known.name === name);
    return flag ? `“${flag.label}”` : found;
  });
}
