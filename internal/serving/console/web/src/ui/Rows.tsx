import { Plus, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import "./rows.css";

interface RowsProps<Row> {
  legend: string;
  /** The label of the button that adds a row. */
  add: string;
  initial: Row[];
  blank: Row;
  children: (row: Row, index: number) => ComponentChildren;
}

/** Rows of fields that the user adds and removes. Their form takes either for input. */
export function Rows<Row>({ legend, add, initial, blank, children }: RowsProps<Row>) {
  const [first] = useState(initial.map((row, key) => ({ row, key })));
  const [rows, setRows] = useState(first);
  const nextKey = useRef(initial.length);
  const box = useRef<HTMLFieldSetElement>(null);

  useLayoutEffect(() => {
    if (rows !== first) box.current?.dispatchEvent(new Event("input", { bubbles: true }));
  }, [rows]);

  return (
    <fieldset ref={box} class="rows">
      <legend>{legend}</legend>
      {rows.map(({ row, key }, index) => (
        <div key={key} class="row">
          {children(row, index)}
          <button
            type="button"
            class="icon"
            aria-label={`Remove row ${index + 1}`}
            onClick={() => setRows(rows.toSpliced(index, 1))}
          >
            <X size={16} />
          </button>
        </div>
      ))}
      <button type="button" onClick={() => setRows([...rows, { row: blank, key: nextKey.current++ }])}>
        <Plus size={16} />
        {add}
      </button>
    </fieldset>
  );
}
