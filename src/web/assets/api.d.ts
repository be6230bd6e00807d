// What the page and the server say to each other. The server knows the rules; the page only shows them.
//
// Paths are relative to the page, so that a proxy may serve it under a prefix. Bodies are JSON.
//
// A *key* is a browser's secret: 32 hexadecimal digits from `crypto.getRandomValues`, made once and kept. It goes with
// every request as `Authorization: Bearer KEY`, and holds each seat that it takes. The owner's key comes from the
// server, in the address `#/owner/KEY`. No key is ever put in a path or a query, and no answer contains one.

/** Each route, with its body and its answer. Any of them may answer with a `Refusal` instead. */
export interface Routes {
  "GET api/catalogue": { answer: Catalogue };
  /** A game's rule and a small start that the first player can win. It checks what was typed. */
  "POST api/describe": { body: { game: GameChoice }; answer: About & { start: string } };

  "POST api/games": { body: NewGame; answer: GameView };
  /** Whoever knows the id may watch. */
  "GET api/games/:id": { answer: GameView };
  /** Takes the free seat. For a key that has a seat already it changes nothing, and the invitation stays open. */
  "POST api/games/:id/join": { body: { invitation: string; name: string }; answer: GameView };
  /** The legal moves, up to `limits.offers` of them. */
  "GET api/games/:id/offers": { answer: { ply: number; moves: Move[]; complete: boolean } };
  /** The move that the words mean, or a refusal that says why there is none. It changes nothing. */
  "POST api/games/:id/preview": { body: Typed; answer: Move };
  /** Once it is answered, the move is on disk. The computer's reply follows on the socket. */
  "POST api/games/:id/move": { body: Typed; answer: GameView };
  /** `ask` undoes at once, unless the opponent is another person, who must `accept`. Either may `decline`. */
  "POST api/games/:id/undo": { body: { ply: number; step: "ask" | "accept" | "decline" }; answer: GameView };
  "POST api/games/:id/resign": { body: { ply: number }; answer: GameView };
  /** For the player to move. The record notes that it was given. */
  "POST api/games/:id/hint": { body: { ply: number; working?: boolean }; answer: Hint };

  /** Piles from 0 to `max`: by default 100, or fewer for coupled piles. */
  "POST api/explore/table": { body: { game: GameChoice; max?: number; pileCount?: number }; answer: ValueTable };
  /** `position` is that of a cell of the table. */
  "POST api/explore/mex": { body: { game: GameChoice; position: string }; answer: Mex };
  "POST api/explore/solve": { body: { game: GameChoice; position: string }; answer: Solved };
  /** Without `piles` the starts are drawn at random. */
  "POST api/explore/tournament": {
    body: { game: GameChoice; agents: string[]; games: number; piles?: string; seed?: number };
    answer: { seed: number; page: Page; chart: Svg };
  };
  "POST api/explore/proof": {
    body: { game: GameChoice };
    answer: { status: "proved" | "refuted" | "unknown"; page: Page; chart: Svg | null };
  };

  /** The owner offers a rule to everyone as the variant `own:NAME`. Without `rule` the offer is withdrawn. */
  "POST api/rules": { body: { name: string; rule?: OwnRule }; answer: Catalogue };

  /** Every room for the owner, and for others those that they have joined; the newest first. */
  "GET api/rooms": { answer: RoomSummary[] };
  /** For the owner. The pairs of a group take the starts in turn. `GET api/rooms/:id/qr.svg` needs no key. */
  "POST api/rooms": {
    body: { title: string; game: GameChoice; starts: string[]; hints: boolean };
    answer: { id: string };
  };
  /** The socket `api/rooms/:id/live` follows it but for the moves, and the owner's `api/rooms/:id/watch` with them. */
  "GET api/rooms/:id": { answer: RoomView };
  "POST api/rooms/:id/step": { body: RoomStep; answer: RoomView };
  /** The pair's next game, begun if need be. The sender gets the seat of each of the two that they are. */
  "POST api/rooms/:id/play": { body: { pair: number[] }; answer: { id: string } };
  /** Of finished games: a group's for its members, or without `group` all for the owner. */
  "POST api/rooms/:id/results": { body: { group?: string }; answer: { results: Page; learning: Page; chart: Svg } };
  "POST api/rooms/:id/file": { body: { group?: string; name: RoomFile }; answer: Blob };
  /** For the owner. The games stay. */
  "POST api/rooms/:id/delete": { answer: object };
}

/**
 * `GET api/games/:id/files/NAME` needs no key, so it serves as an `href` or a `src`. They judge the moves, so
 * until the game is over only `game.json` is given, and that only where hints are on.
 */
export type GameFile = "game.json" | "moves.csv" | "timeline.svg" | "timeline.png" | "timeline.pdf";

/**
 * The WebSocket `api/games/:id/live`. The page sends its key as the first and only message. The server sends the
 * whole view at once and after each change, and a beat every 15 seconds. After a refusal it closes the socket.
 */
export type Live<View> = { view: View } | { beat: true } | Refusal;

export interface Refusal {
  /** For people. As at the command line, it begins in lower case, and `backticks` quote what was typed. */
  error: string;
  /**
   * `input` 400; `forbidden` 403; `missing` 404; `stale` 409, the game has moved on, as after a double click;
   * `limit` 413, too large; `failure` 500; `busy` 503, worth trying again.
   */
  kind: "input" | "forbidden" | "missing" | "stale" | "limit" | "failure" | "busy";
}

export interface Catalogue {
  isOwner: boolean;
  /** What links for other people begin with. It ends in `/`. */
  address: string;
  /** Whether that address works only on the server's own machine. */
  isLocal: boolean;
  /** The named games, an example of each family, and the owner's offers. Any other code or set may be typed. */
  games: (About & { variant: string })[];
  agents: { name: string; about: string }[];
  limits: {
    /** Characters in a name. */
    name: number;
    /** Piles at the start of a game. */
    piles: number;
    offers: number;
    /** The largest `max` of a table of single piles, and the most cells in one of coupled piles. */
    heap: number;
    cells: number;
    /** A tournament's agents, and its games for each pairing. */
    agents: number;
    games: number;
  };
}

/** In Lua, as for `--take`, `--split` and `--rules`. Empty texts count as absent. */
export interface OwnRule {
  take?: string;
  split?: string;
  script?: string;
}

/** Only the owner may send an `OwnRule`. */
export type GameChoice = ({ variant: string } | OwnRule) & { misere?: boolean };

export type MoveKind = "take" | "split" | "takeAndSplit" | "pass" | "takeFromBoth" | "takeFromSeveral" | "moveDown";

export interface About {
  /** Such as `Lasker's Nim`. */
  title: string;
  /** What a move is, and who wins: a sentence each. */
  rule: string;
  ending: string;
  misere: boolean;
  /** The sorts of move that it may have. */
  kinds: MoveKind[];
}

/** 0 begins. */
export type Seat = 0 | 1;

/** `here` is played with the sender's key, and may have an empty name. One seat at least is `here`. */
export type NewPlayer = { kind: "here"; name: string } | { kind: "invited" } | { kind: "agent"; agent: string };

export interface NewGame {
  game: GameChoice;
  /** As at the command line: `3 4 5`. */
  piles: string;
  players: [NewPlayer, NewPlayer];
  /** Whether the players may ask for hints. It cannot be changed later. */
  hints: boolean;
}

export interface Pile {
  size: string;
  /** What a player should know besides its size: `pass spent`, `floor`. */
  remark: string | null;
}

/**
 * `move` is any wording that `nimlab play` reads, with piles numbered from 1: `take 2 from 1`, `split 3 into 2 4`,
 * `pass 2`, `take 2 from 1 leaving 1 4`, `take 1 from 1 and 3 from 2`, `to 1 4 5`. `ply` is that of the view.
 */
export interface Typed {
  ply: number;
  move: string;
}

export interface Move {
  /** For people: `take 2 from pile 1`. */
  words: string;
  /** What to send to make it. */
  typed: string;
  /** What each pile that changes becomes, by its index from 0. One past the last pile is a further part of a split. */
  changes: (Pile & { index: number })[];
}

export interface GameView {
  id: string;
  /** It only grows, also over a restart. Drop a view that is older than the one shown. */
  version: number;
  game: About;
  /** The room that it belongs to. */
  room: string | null;
  hints: boolean;
  players: [Player, Player];
  /** The viewer's seats: none for someone who watches, and both at one screen. */
  seats: Seat[];
  /** While a seat is free, and only for the player who waits. No move is made until it is taken. */
  invitation: string | null;
  /** The number of moves made. */
  ply: number;
  turn: Seat;
  start: string;
  piles: Pile[];
  /** The words of each move. Seat 0 made the first. */
  moves: string[];
  /** `reason` is the computer's, where hints are on. */
  last: { seat: Seat; before: Pile[]; move: Move; reason: string | null } | null;
  /** Who waits for the other to accept an undo. */
  undoAskedBy: Seat | null;
  /** What the viewer may do now. Resigning goes with `move`. Between two people, only the last mover may `undo`. */
  can: { move: boolean; hint: boolean; undo: boolean };
  /** Why the computer has not moved. It tries again when a socket is opened. */
  trouble: string | null;
  end: End | null;
}

export interface Player {
  name: string;
  isAgent: boolean;
  joined: boolean;
  connected: boolean;
}

export interface End {
  winner: Seat;
  /** `Ann wins by making the last move.` */
  outcome: string;
  /** Where the game was decided, and the better move. */
  review: string[];
  /** One for each move. The last `blunder` decided the game. */
  verdicts: ("winning" | "blunder" | "already_lost" | "unknown")[];
}

export interface Hint {
  /** A few lines. */
  text: string;
  move: Move | null;
  working: Page | null;
}

/** A result as a person reads it. Texts keep their line breaks; in a `sentence`, backticks mark code. */
export type Page = Block[];

export type Block =
  | { kind: "title" | "text" | "sentence"; text: string }
  | { kind: "formulas"; caption: string; formulas: string[] }
  | { kind: "table"; caption: string; columns: { name: string; figures: boolean }[]; rows: string[][] };

/** The text of an SVG file. Show it in an `<img>` through a `blob:` or `data:` address. */
export type Svg = string;

export interface ValueTable {
  game: About;
  /** 1 where piles are independent. */
  pileCount: number;
  /** The last pile counts fastest, and positions that the game lacks are left out. Value 0 is lost for the mover. */
  cells: { position: string; value: string; genus: string | null }[];
  /** Where the values repeat, in normal play. The page says whether that is proved. */
  period: { preperiod: number; period: number } | null;
  /** The pattern, without the values. */
  page: Page;
  /** Null where the table has too many piles to draw. */
  chart: Svg | null;
}

export interface Mex {
  value: string;
  page: Page;
}

export interface Solved {
  firstPlayerWins: boolean;
  /** How sure that is. */
  status: "proved" | "conjectured";
  piles: Pile[];
  /** Up to `limits.offers` of them, each with the position that it leaves. */
  winningMoves: (Omit<Move, "typed"> & { result: string })[];
  /** The verdict, how certain it is, and the working. */
  page: Page;
}

export interface RoomSummary {
  id: string;
  title: string;
  opened: string;
  game: About;
  /** How many students it has. */
  size: number;
}

export interface RoomView extends RoomSummary {
  hints: boolean;
  locked: boolean;
  starts: string[];
  /** Both are empty for whoever has not joined. */
  students: Student[];
  groups: Group[];
  /** The students that the viewer is: several where they share a screen. */
  mine: number[];
  /** The viewer's own request to be a student, and those that the viewer may answer. */
  claims: { student: number; name: string; number: number; isOwn: boolean }[];
}

export interface Student {
  id: number;
  name: string;
  group: string | null;
}

export interface Group {
  name: string;
  members: number[];
  /** Each pair's two games, one after the other. Empty but for its members and the owner. */
  fixtures: Fixture[];
}

export interface Fixture {
  players: [number, number];
  names: [string, string];
  stage: "owed" | "playing" | "over";
  game: { id: string; ply: number; piles: string[]; winner: Seat | null } | null;
}

/**
 * A `join` under another's name is `stale`. A further browser may `claim` that name, and the student or the owner
 * may then `admit` it. `forget` signs this browser out, or withdraws its claim. The last two are the owner's.
 */
export type RoomStep =
  | { step: "join" | "claim"; name: string }
  | { step: "admit"; student: number; number: number; agreed: boolean }
  | { step: "forget"; student: number }
  | { step: "rename"; student: number; name: string }
  | { step: "group"; student: number; group: string }
  | { step: "remove"; student: number }
  | { step: "lock"; locked: boolean };

export type RoomFile =
  `${"results" | "standings" | "learning" | "moves"}.csv` | "report.tex" | "learning.png" | "everything.zip";
