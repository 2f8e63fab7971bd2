// The types of testing and sorting many pictures.

/** A folder's files, by path. */
type Folder = Map<string, File>;
/** Many queries, as a folder or a zip. */
type QuerySource = Folder | File;

/** One of many queries. */
interface Query {
  id: string;
  path: string;
  label: string; // the class that its folder gives it, or ""
  original: () => Promise<File>;
  /** What the server made of the file. The copy is a Blob, which the browser may keep on disk. */
  read?: Pick<Picture, "kind" | "thumbnail"> & { copy: Blob };
  key?: string; // the server's key for the copy
  unreadable?: string; // why there is no copy
  embedded: Set<string>; // the encoders under which the server has it
  refused: Map<string, string>; // why an encoder cannot read it
  stopped?: boolean; // Stop was pressed before its turn
}

/** The queries that were given together. */
interface Pile {
  source: QuerySource;
  title: string;
  split: string; // the one split of a data set that they are, or ""
  queries: Query[];
  skipped: Phrase[];
  unlabelled?: Phrase;
}

/** The server's reply, with what it is about. */
type Sorted = import("../../core/api").SortReply & {
  task: Task;
  queries: Query[];
  examples: (Task["scored"][number] | undefined)[]; // the example that each query is
  whole: boolean; // no query was still to be read
};
