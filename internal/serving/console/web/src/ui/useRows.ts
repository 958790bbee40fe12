import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Rows of fields that the user adds and removes. Put `box` around them, and their form takes either for input. */
export function useRows<Row>(initial: Row[], blank: Row) {
  const [first] = useState(initial.map((row, key) => ({ ...row, key })));
  const [rows, setRows] = useState(first);
  const nextKey = useRef(initial.length);
  const box = useRef<HTMLFieldSetElement>(null);

  useLayoutEffect(() => {
    if (rows !== first) box.current?.dispatchEvent(new Event("input", { bubbles: true }));
  }, [rows]);

  return {
    rows,
    box,
    addRow: () => setRows([...rows, { ...blank, key: nextKey.current++ }]),
    removeRow: (key: number) => setRows(rows.filter((row) => row.key !== key)),
  };
}
