// A backup is gzipped lines of text. The first is its header. Each section then has a heading, its rows as Postgres's
// COPY writes them, and a line that ends them. The header and the headings are JSON. Later releases must read this.
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { z } from "zod";
import { messageOf, SetupError } from "../../core/errors.ts";

export const FORMAT = 1;
/** COPY doubles a backslash in the data, so no row is this. */
export const END_OF_ROWS: Buffer = Buffer.from("\\.\n");

const SIGNATURE = '{"proofrunBackup":';
const NEWLINE = 0x0a;

const header = z.object({
  proofrunBackup: z.literal(FORMAT),
  release: z.string(),
  takenAt: z.string(),
  /** The last migration that the database had had. */
  schemaVersion: z.int().min(1),
  /** Something that only the right secret key opens. */
  sealed: z.string().nullable(),
  secretKey: z.string().nullable(),
});

const heading = z.discriminatedUnion("section", [
  z.object({ section: z.literal("table"), name: z.string(), columns: z.array(z.string()) }),
  z.object({ section: z.literal("sequences") }),
  z.object({ section: z.literal("jobs") }),
  z.object({ section: z.literal("end") }),
]);

export type Header = z.output<typeof header>;
export type Heading = z.output<typeof heading>;

export function lineOf(value: Header | Heading): string {
  return `${JSON.stringify(value)}\n`;
}

/** A backup that is read once, from start to end. Each section's rows must be read before the next heading. */
export interface BackupReader {
  header: Header;
  /** Null once the whole file has been read, and its checksum has held. */
  nextHeading(): Promise<Exclude<Heading, { section: "end" }> | null>;
  rows(): AsyncGenerator<Buffer>;
  close(): void;
}

export async function openBackup(file: string): Promise<BackupReader> {
  // An error also destroys the last stream, whose reader reports it.
  const unzipped = pipeline(createReadStream(file), createGunzip(), () => {});
  const lines = linesOf(unzipped);
  const damaged = (cause: string) => new SetupError(`${file} is damaged or cut short (${cause}).`);
  const notABackup = new SetupError(`${file} is not a file that "proofrun backup" wrote.`);

  async function nextLine(): Promise<Buffer | undefined> {
    const { value } = await lines.next().catch((error) => {
      if (error.syscall) throw new SetupError(`Cannot read ${file} (${messageOf(error)}).`);
      throw error.message === "incorrect header check" ? notABackup : damaged(error.message);
    });
    return value;
  }

  function parsed<T>(schema: z.ZodType<T>, line: Buffer | undefined): T {
    try {
      return schema.parse(JSON.parse(String(line)));
    } catch {
      throw damaged("a heading is missing");
    }
  }

  async function readHeader(): Promise<Header> {
    const first = await nextLine();
    if (!String(first).startsWith(SIGNATURE)) throw notABackup;
    if (!String(first).startsWith(`${SIGNATURE}${FORMAT},`)) throw fromNewerRelease();
    return parsed(header, first);
  }

  return {
    header: await readHeader().catch((error) => {
      unzipped.destroy();
      throw error;
    }),
    async nextHeading() {
      const next = parsed(heading, await nextLine());
      if (next.section !== "end") return next;
      if (await nextLine()) throw damaged("it goes on after its end");
      return null;
    },
    async *rows() {
      for (let line = await nextLine(); !line?.equals(END_OF_ROWS); line = await nextLine()) {
        if (!line) throw damaged("it ends within a table");
        yield line;
      }
    },
    close: () => unzipped.destroy(),
  };
}

export function fromNewerRelease(): SetupError {
  return new SetupError("This backup was written by a newer release of Proofrun. Upgrade Proofrun to restore it.");
}

/** Each with its newline. `readline` would read ahead without limit, and may split a row at U+2028. */
async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer, undefined> {
  let pieces: Buffer[] = [];
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE) + 1; end > 0; end = chunk.indexOf(NEWLINE, start) + 1) {
      yield Buffer.concat([...pieces, chunk.subarray(start, end)]);
      [pieces, start] = [[], end];
    }
    pieces.push(chunk.subarray(start));
  }
}
