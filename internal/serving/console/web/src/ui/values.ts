import { Objection } from "./objection";

/** Reads a form that is still being filled in. It gives undefined where a submission would object. */
export function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (caught) {
    if (!(caught instanceof Objection)) throw caught;
  }
}

/** What was typed into a form, by the names of its fields. */
export class Values {
  readonly #form: HTMLFormElement;
  readonly #data: FormData;

  constructor(form: HTMLFormElement) {
    this.#form = form;
    this.#data = new FormData(form);
  }

  has(name: string): boolean {
    return this.#data.has(name);
  }

  text(name: string): string {
    return String(this.#data.get(name) ?? "").trim();
  }

  /** A blank field is undefined, and so is left out of a request. */
  optional(name: string): string | undefined {
    return this.text(name) || undefined;
  }

  /** A name that goes into a URL's path, where a browser would drop a blank or dots. */
  pathSegment(name: string): string {
    const text = this.text(name);
    if (/^\.{0,2}$/.test(text)) throw new Objection(name, "Enter a name.");
    return text;
  }

  /** The values of several fields of one name, such as ticked boxes. */
  all(name: string): string[] {
    return this.#data.getAll(name).map(String);
  }

  checked(name: string): boolean {
    return this.#data.has(name);
  }

  /** The value of a datetime-local input. One that is half filled in reads as blank, which must not pass for cleared. */
  localTime(name: string): string {
    const input = this.#form.elements.namedItem(name);
    const halfFilled = input instanceof HTMLInputElement && input.validity.badInput;
    const text = this.text(name);
    if (halfFilled || (text !== "" && Number.isNaN(Date.parse(text)))) {
      throw new Objection(name, "Enter a date and a time, or clear both.");
    }
    return text;
  }

  /** A whole number, or `ifBlank` where the field may be left blank. */
  integer(name: string, ifBlank?: number): number {
    const text = this.text(name);
    if (text === "" && ifBlank !== undefined) return ifBlank;
    if (!/^[+-]?\d{1,15}$/.test(text)) throw new Objection(name, "Enter a whole number.");
    return Number(text);
  }
}
