package rules

const (
	bothSpecs = "AI Catalog and ARD"
	ours      = "cardwalk"
)

// Finding the catalog.
var (
	SiteUnreachable = define(Rule{
		ID: "site-unreachable", Severity: Error, Varies: "exit status 2", Source: ours,
		When: "Nothing was found, and the well-known paths gave no answer or kept cardwalk out.",
		Why: "Nothing can be said about a site that does not answer. " +
			"An agent on the same network would find nothing either.",
		Before: "GET /.well-known/ai-catalog.json → 403, bot challenge",
		After:  "GET /.well-known/ai-catalog.json → 200",
	})
	NoCatalog = define(Rule{
		ID: "no-catalog", Severity: Error, Source: bothSpecs,
		When:   "The site answers, and no discovery route leads to a catalog.",
		Why:    "Without a catalog an agent has to guess paths, and misses whatever is not at one of them.",
		Before: "GET /.well-known/ai-catalog.json → 404",
		After: "cardwalk new catalog ./public --origin https://example.com \\\n  --output " +
			"public/.well-known/ai-catalog.json",
	})
	DeadPointer = define(Rule{
		ID: "dead-pointer", Severity: Error, Source: bothSpecs,
		When:   "A Link header, link tag, robots.txt line or DNS record points at no catalog.",
		Why:    "Clients follow a pointer before they try the well-known paths, and many stop there.",
		Before: "Agentmap: https://example.com/old-catalog.json",
		After:  "Agentmap: https://example.com/.well-known/ai-catalog.json",
	})
	CatalogsDiffer = define(Rule{
		ID: "catalogs-differ", Severity: Warning, Varies: "a note if only their links differ", Source: ours,
		When:   "Two root catalogs list different identifiers.",
		Why:    "What an agent finds then depends on which specification it follows.",
		Before: "ai-catalog.json: weather\nard.json:        weather, billing",
		After:  "ai-catalog.json: weather, billing\nard.json:        weather, billing",
	})
	SinglePath = define(Rule{
		ID: "single-path", Severity: Note, Source: bothSpecs,
		When: "Only one of the two well-known paths is served.",
		Why: "AI Catalog clients ask for ai-catalog.json. " +
			"ARD clients must ask for ard.json, and need not ask for the other.",
		Before: "/.well-known/ai-catalog.json", After: "/.well-known/ai-catalog.json\n/.well-known/ard.json",
	})
	UnlistedCard = define(Rule{
		ID: "unlisted-card", Severity: Note, Source: ours,
		When: "No entry lists a card, skill index or API catalog at a well-known path, " +
			"or a card or skill in a web-root folder.",
		Why:    "An agent that reads the catalog takes it to be complete.",
		Before: `"entries": []`, After: `"entries": [{"url": "https://example.com/.well-known/agent-card.json", …}]`,
	})
	MissingCORS = define(Rule{
		ID: "missing-cors", Severity: Warning,
		Source: "the MCP server card proposal (SEP-2127) and ARD's publishing guide",
		Varies: "a note where the origin is reflected, or where a probed endpoint's preflight allows origins and " +
			"not MCP's headers",
		When: "A root catalog, a listed MCP server card or a redirect to one is served without " +
			"`Access-Control-Allow-Origin: *`, or with it twice; or any document answers 403 to a foreign `Origin`, " +
			"and is served without one.",
		Why:    "An agent that runs in a browser is not allowed to read the response.",
		Before: "Content-Type: application/json",
		After:  "Content-Type: application/json\nAccess-Control-Allow-Origin: *",
	})
)

// Reading a document.
var (
	HTMLResponse = define(Rule{
		ID: "html-response", Severity: Error, Source: ours,
		When: "JSON was promised and the body is HTML, whatever its label.",
		Why: "The status says 200, so link checkers pass it, and every agent fails to parse it. " +
			"A catch-all route is the usual cause.",
		Before: "GET /cards/weather.json → 200 <!doctype html>", After: `GET /cards/weather.json → 200 {"name": …}`,
	})
	InvalidJSON = define(Rule{
		ID: "invalid-json", Severity: Error, Source: "RFC 8259",
		When: "A document that should be JSON does not parse. " +
			"cardwalk reads past trailing commas, comments, a Markdown fence and curly quotes.",
		Why:    "One stray character hides the whole document from every other reader.",
		Before: `{"entries": [],}`, After: `{"entries": []}`,
	})
	ByteOrderMark = define(Rule{
		ID: "byte-order-mark", Severity: Warning, Source: "RFC 8259, section 8.1",
		When:   "A JSON document starts with a byte-order mark.",
		Why:    "The JSON parsers of Go, Python and JavaScript refuse the mark. cardwalk reads past it.",
		Before: "saved as UTF-8 with BOM, or as UTF-16", After: "saved as UTF-8",
	})
	DuplicateKey = define(Rule{
		ID: "duplicate-key", Severity: Warning, Source: "RFC 8259, section 4",
		When:   "An object has the same member twice.",
		Why:    "Readers keep the first, keep the last, or refuse the document. cardwalk keeps the last.",
		Before: `{"version": "1.0.0", "version": "1.1.0"}`, After: `{"version": "1.1.0"}`,
	})
	OverLimit = define(Rule{
		ID: "over-limit", Severity: Error, Source: ours,
		When:   "A document or a walk is past a limit of size, nesting or count.",
		Why:    "cardwalk's limits are far above what real sites need, so other clients will have given up earlier.",
		Before: "one catalog of 80 MiB", After: "a root catalog that links to several smaller ones",
	})
)

// A catalog and its entries.
var (
	NotACatalog = define(Rule{
		ID: "not-a-catalog", Severity: Error, Source: bothSpecs,
		When:   "A root document has no `entries` array.",
		Why:    "Readers look for `entries` and nothing else, so a list under another name is invisible.",
		Before: `{"resources": […]}`, After: `{"specVersion": "1.0", "entries": […]}`,
	})
	MissingSpecVersion = define(Rule{
		ID: "missing-spec-version", Severity: Error, ARD: Note, Source: "AI Catalog",
		Varies: "an unfamiliar value is a note",
		When:   "A catalog has no `specVersion`.",
		Why:    "AI Catalog clients use it to tell a catalog from other JSON, and to choose the revision.",
		Before: `{"entries": […]}`, After: `{"specVersion": "1.0", "entries": […]}`,
	})
	MissingHost = define(Rule{
		ID: "missing-host", Severity: Warning, ARD: Note, Source: "AI Catalog, conformance level 2",
		Varies: "a note in a nested catalog",
		When:   "A catalog has no `host`.",
		Why:    "A catalog gets copied, mirrored and nested. Only `host` says whose it is.",
		Before: `{"entries": […]}`,
		After:  `{"host": {"displayName": "Example", "identifier": "example.com"}, "entries": […]}`,
	})
	EmptyCatalog = define(Rule{
		ID: "empty-catalog", Severity: Warning, Source: "readiness scanners",
		When:   "A catalog lists nothing.",
		Why:    "It is valid, but costs every agent a request and gives it nothing.",
		Before: `"entries": []`, After: `"entries": [{"identifier": "urn:air:example.com:weather", …}]`,
	})
	MissingField = define(Rule{
		ID: "missing-field", Severity: Error, Source: bothSpecs,
		Varies: "a note for what only a validator misses in a trust manifest",
		When:   "`identifier`, `type` or another required member is absent.",
		Why:    "A validating reader drops the entry, or the whole catalog. cardwalk still follows it.",
		Before: `{"identifier": …, "url": …}`,
		After:  `{"identifier": …, "type": "application/mcp-server-card+json", "url": …}`,
	})
	MissingDisplayName = define(Rule{
		ID: "missing-display-name", Severity: Warning, ARD: Error, Source: "ARD and the first AI Catalog revision",
		Varies: "a note with `specVersion` 0.9, or where an inline card has a title",
		When:   "An entry has no `displayName`.",
		Why:    "ARD requires it. Later AI Catalog revisions take the name from the card instead.",
		Before: `{"identifier": …}`, After: `{"identifier": …, "displayName": "Weather"}`,
	})
	MisspeltMember = define(Rule{
		ID: "misspelt-member", Severity: Warning, Source: ours,
		When: "A catalog has a near miss of a known member, and lacks that member. " +
			"If it is required, the finding is `missing-field`.",
		Why:    "Readers ignore members that they do not know, so the value is lost without a word.",
		Before: `"descriptiom": "Forecasts."`, After: `"description": "Forecasts."`,
	})
	URLOrData = define(Rule{
		ID: "url-or-data", Severity: Error, Source: bothSpecs,
		When:   "An entry has both `url` and `data`, or neither.",
		Why:    "With neither there is nothing to use. With both, readers disagree on which one counts.",
		Before: `{"url": "https://example.com/card.json", "data": {…}}`,
		After:  `{"url": "https://example.com/card.json"}`,
	})
	WrongValue = define(Rule{
		ID: "wrong-value", Severity: Error, Source: bothSpecs,
		Varies: "a warning for a time, a registry's URL or an API catalog; a note for what only a validator minds, " +
			"and for a scheme such as `oci:` on what is no card",
		When: "A value has the wrong JSON type or form, a URL is not http, https or relative, " +
			"a registry's URL ends in `/search`, or an API catalog has no usable relation.",
		Why:    "Typed readers fail on the whole catalog when one member has the wrong type.",
		Before: `"tags": "weather"`, After: `"tags": ["weather"]`,
	})
	DuplicateIdentifier = define(Rule{
		ID: "duplicate-identifier", Severity: Error, Source: bothSpecs,
		When:   "Two entries of one catalog share an identifier, with no versions to tell them apart.",
		Why:    "Registries key on the identifier, so one entry replaces the other.",
		Before: `{"identifier": "urn:air:example.com:api"}, {"identifier": "urn:air:example.com:api"}`,
		After:  `{"identifier": "urn:air:example.com:api"}, {"identifier": "urn:air:example.com:docs"}`,
	})
	IdentifierFormat = define(Rule{
		ID: "identifier-format", Severity: Note, ARD: Warning, Source: "ARD, appendix C",
		Varies: "always a note for too many parts",
		When:   "An identifier is not of the form `urn:air:DOMAIN:NAME`, with at most one more part.",
		Why:    "ARD registries read the publisher from the identifier. AI Catalog only prefers the form.",
		Before: `"identifier": "weather"`, After: `"identifier": "urn:air:example.com:weather"`,
	})
	OutdatedSpelling = define(Rule{
		ID: "outdated-spelling", Severity: Warning, Source: bothSpecs,
		Varies: "a note for `mediaType` beside an equal `type`",
		When:   "A catalog uses `mediaType`, `inline`, `collections`, `urn:ai:` or `mcp-server+json`.",
		Why:    "These come from earlier drafts. cardwalk reads them; current clients do not.",
		Before: `"mediaType": "application/mcp-server+json"`, After: `"type": "application/mcp-server-card+json"`,
	})
	UnknownType = define(Rule{
		ID: "unknown-type", Severity: Note, Source: bothSpecs,
		Varies: "a warning for a near miss, or for what is no media type",
		When:   "An entry's type is not one that cardwalk knows.",
		Why:    "The list of types is open, but a reader skips what it does not know, so a typo hides the entry.",
		Before: `"type": "application/mcp-sever-card+json"`, After: `"type": "application/mcp-server-card+json"`,
	})
	RepresentativeQueries = define(Rule{
		ID: "representative-queries", Severity: Note, Source: "ARD",
		When:   "An entry does not have 2 to 5 `representativeQueries`.",
		Why:    "Registries match a user's question against them.",
		Before: `"representativeQueries": []`,
		After:  `"representativeQueries": ["will it rain in Oslo", "wind at the coast"]`,
	})
)

// Links.
var (
	RelativeURL = define(Rule{
		ID: "relative-url", Severity: Warning, Source: "ARD's schema",
		When: "An entry's URL is relative.",
		Why: "Neither specification names a base, and a registry that copies the entry has none. " +
			"cardwalk uses the catalog's final URL.",
		Before: `"url": "../cards/weather.json"`, After: `"url": "https://example.com/cards/weather.json"`,
	})
	InsecureURL = define(Rule{
		ID: "insecure-url", Severity: Warning, Source: "AI Catalog and the MCP server card proposal (SEP-2127)",
		When:   "An entry or a card's endpoint uses plain http off loopback.",
		Why:    "Anyone on the path can change what the agent is told, and many clients refuse to ask.",
		Before: `"url": "http://example.com/card.json"`, After: `"url": "https://example.com/card.json"`,
	})
	StagingHost = define(Rule{
		ID: "staging-host", Severity: Warning, Source: ours,
		When:   "A production catalog or card names a staging or preview host.",
		Why:    "It works today, and breaks when that deployment is locked or removed.",
		Before: `"url": "https://staging.example.com/card.json"`, After: `"url": "https://example.com/card.json"`,
	})
	Placeholder = define(Rule{
		ID: "placeholder", Severity: Warning, Source: ours,
		When: "An identifier or a link names `your-domain`, `example.com` or the like, on a site that is not that.",
		Why: "It was left in from a template. " +
			"Registries file the entry under someone else, and agents are sent there.",
		Before: `"identifier": "urn:air:your-domain.com:weather"`,
		After:  `"identifier": "urn:air:tidewater.example:weather"`,
	})
	Cycle = define(Rule{
		ID: "cycle", Severity: Warning, Source: "AI Catalog",
		When:   "A catalog is its own ancestor. A catalog that two parents share is no cycle.",
		Why:    "Clients refuse the entry, and a naive one never finishes.",
		Before: "root → team → root", After: "root → team",
	})
	TooDeep = define(Rule{
		ID: "too-deep", Severity: Warning, Source: "AI Catalog",
		When:   "A catalog lies five levels below the root.",
		Why:    "Clients stop after four levels, and never see what it lists. cardwalk walks on.",
		Before: "root → 1 → 2 → 3 → 4 → 5", After: "root → 5",
	})
	DeadURL = define(Rule{
		ID: "dead-url", Severity: Error, Source: ours,
		When: "A link gives 404, 410 or 5xx, or its host is unknown, refuses, fails TLS, " +
			"redirects in a loop or times out.",
		Why:    "Every agent that trusts the catalog is sent to nothing.",
		Before: `"url": "https://example.com/old/card.json"`, After: `"url": "https://example.com/cards/weather.json"`,
	})
	Unverified = define(Rule{
		ID: "unverified", Severity: Warning, Source: ours,
		When: "cardwalk was kept out (401, 403, a bot challenge, a lasting 429), a failure may have come from " +
			"load, a route of discovery gave no answer, or cardwalk's own network failed. " +
			"A note if only DNS gave no answer.",
		Why:    "The document may be fine. An agent without credentials is kept out in the same way.",
		Before: "cardwalk check example.com",
		After:  `cardwalk check example.com --header "Authorization: Bearer $TOKEN"`,
	})
	PrivateAddress = define(Rule{
		ID: "private-address", Severity: Error, Source: "AI Catalog and the MCP server card proposal (SEP-2127)",
		When: "A public document links to, redirects to or names as its endpoint a loopback, " +
			"private or link-local address.",
		Why:    "Agents cannot reach your network, and would be sent into their own. cardwalk sends nothing there.",
		Before: `"url": "http://localhost:3000/mcp"`, After: `"url": "https://example.com/mcp"`,
	})
	MissingFile = define(Rule{
		ID: "missing-file", Severity: Warning, Source: ours,
		When: "With `--offline`, a link is under the origin that a folder or development server stands in for, " +
			"and that lacks it.",
		Why:    "Unless something else serves that path, the link is dead after the next deployment.",
		Before: "public/cards/ lacks weather.json", After: "public/cards/weather.json",
	})
	OnlyLive = define(Rule{
		ID: "only-live", Severity: Warning, Source: ours,
		When:   "A document is absent from the folder or development server, but the live site serves it.",
		Why:    "Unless something else serves that path, the next deployment removes it.",
		Before: "public/cards/ lacks weather.json", After: "public/cards/weather.json",
	})
)

// What a link leads to.
var (
	ServedType = define(Rule{
		ID: "served-type", Severity: Warning, Source: "AI Catalog",
		Varies: "a note for other kinds than cards and catalogs, if the served type is a fair one",
		When: "A document is served as another type than its entry declares, " +
			"or is a page where a file was promised. " +
			"A root catalog, or one at a well-known path, may be any JSON type.",
		Why:    "A reader that dispatches on Content-Type does not recognise it.",
		Before: "Content-Type: application/json", After: "Content-Type: application/mcp-server-card+json",
	})
	RepositoryPage = define(Rule{
		ID: "repository-page", Severity: Warning, Varies: "a note if no file format was declared", Source: ours,
		When:   "The link is a code host's HTML page, not the file. With `--offline` that is told from the URL.",
		Why:    "An agent gets the page around the file, which it cannot parse.",
		Before: "https://github.com/example/skills/blob/main/SKILL.md",
		After:  "https://raw.githubusercontent.com/example/skills/main/SKILL.md",
	})
	ContentMismatch = define(Rule{
		ID: "content-mismatch", Severity: Error, Source: bothSpecs,
		Varies: "a warning for a card or catalog that is declared as plain JSON or text",
		When:   "The declared type names one kind of document, and the body is another, or a live endpoint.",
		Why:    "The agent picks its parser and its protocol from the declared type.",
		Before: `"type": "application/mcp-server-card+json", "url": "https://example.com/mcp"`,
		After:  `"type": "application/mcp-server-card+json", "url": "https://example.com/mcp/server-card"`,
	})
	InvalidCard = define(Rule{
		ID: "invalid-card", Severity: Warning, Source: "the card's own dialect",
		Varies: "an error if the card has no name, or an agent no endpoint; a note for a server card with no way to " +
			"connect, for what a usable SEP-1649 card lacks, and for another format at a card's path",
		When: "A card lacks or misnames members, or has values that its dialect or its version of A2A forbids. " +
			"A home-made card needs only a name.",
		Why:    "Clients that validate refuse the card.",
		Before: `{"name": "com.example/weather"}`,
		After:  `{"name": "com.example/weather", "version": "1.0.0", "description": "Forecasts."}`,
	})
	InvalidSkill = define(Rule{
		ID: "invalid-skill", Severity: Error, Source: "Agent Skills, and its discovery proposal",
		Varies: "a warning unless it has an `agent-skills` type or stands in an index, and for a malformed name",
		When: "A skill is empty, has no front matter that parses, or has no name or description; " +
			"or an item of an index lacks a `url`, a known `type` or a `digest`.",
		Why:    "An agent chooses a skill by its name and description alone, and skips one where it cannot read them.",
		Before: "description: Moors a boat: bow line first", After: `description: "Moors a boat: bow line first"`,
	})
	CardDrift = define(Rule{
		ID: "card-drift", Severity: Warning, Source: "AI Catalog and the MCP server card proposal (SEP-2127)",
		When: "The entry's version differs from the card's; or, when probed, the card's version or tools differ " +
			"from the running server's. A card with sign-in may list tools that an anonymous probe lacks.",
		Why:    "Agents choose by what the catalog and the card say, and then meet something else.",
		Before: "entry 1.1.0, card 1.2.0", After: "entry 1.2.0, card 1.2.0",
	})
	DeadEndpoint = define(Rule{
		ID: "dead-endpoint", Severity: Error, Source: "MCP and A2A",
		When:   "When probed, nothing speaks the protocol at a card's endpoint. One that asks for sign-in is alive.",
		Why:    "The card loads, so the agent gets as far as connecting before it fails.",
		Before: "POST /mcp → 404", After: `POST /mcp → 200 {"jsonrpc": "2.0", "result": …}`,
	})
	EndpointRedirect = define(Rule{
		ID: "endpoint-redirect", Severity: Error, Source: "the official MCP clients",
		Varies: "a warning for a 307 or 308 within the origin that ends at the server",
		When:   "When probed, an endpoint redirects.",
		Why: "A 301 or 302 turns the POST into a GET, and clients follow no redirect to another origin, " +
			"since it would take their token along.",
		Before: `"url": "https://example.com/mcp" → 307 /mcp/`, After: `"url": "https://example.com/mcp/"`,
	})
	BrokenSession = define(Rule{
		ID: "broken-session", Severity: Error, Source: "MCP's transports and lifecycle",
		Varies: "a warning for what only some clients mind",
		When: "When probed, the handshake starts and a client cannot go on: its session is lost, a list fails, " +
			"the message address is wrong, or a newer version is refused and not negotiated.",
		Why:    "The server looks alive to a health check, and every client reports that it cannot connect.",
		Before: "initialize → 200, tools/list → 404 session not found", After: "initialize → 200, tools/list → 200",
	})
	WrongProtocol = define(Rule{
		ID: "wrong-protocol", Severity: Error, Source: "MCP and A2A",
		Varies: "a warning if Streamable HTTP is declared and SSE spoken",
		When:   "When probed, an endpoint speaks another transport, binding or version of A2A than its card says.",
		Why:    "A client picks its transport from the card, and most never try another.",
		Before: `{"type": "sse", "url": "https://example.com/mcp"}`,
		After:  `{"type": "streamable-http", "url": "https://example.com/mcp"}`,
	})
	InvalidTool = define(Rule{
		ID: "invalid-tool", Severity: Error, Source: "MCP, in the revision that was negotiated",
		Varies: "a warning for a name, and in a card",
		When: "A tool has a schema that its revision forbids, a name outside `[A-Za-z0-9_.-]{1,128}`, " +
			"or another's name.",
		Why:    "Clients validate the whole list at once, so one bad schema leaves them with no tools at all.",
		Before: `"inputSchema": {}`, After: `"inputSchema": {"type": "object"}`,
	})
	BrokenSignIn = define(Rule{
		ID: "broken-sign-in", Severity: Error, Source: "MCP's authorization, RFC 9728 and RFC 8414",
		Varies: "a warning for an issuer that differs, no PKCE, or a 401 that says nothing; " +
			"a note if no client can register",
		When: "When probed, the chain from a 401 to the resource's metadata to its authorization server breaks, " +
			"or names another resource.",
		Why: "A client finds out where to sign in only by that chain, " +
			"and gives up without telling the user which link failed.",
		Before: "GET /.well-known/oauth-protected-resource/mcp → 404",
		After:  `{"resource": "https://example.com/mcp", "authorization_servers": ["https://id.example.com"]}`,
	})
)

// Trust.
var (
	DigestMismatch = define(Rule{
		ID: "digest-mismatch", Severity: Error, Source: "AI Catalog and Agent Skills discovery",
		When:   "A document does not hash to the digest that is given for it.",
		Why:    "A verifying client takes it for tampering. Usually the file was edited after the digest was written.",
		Before: `"digest": "sha256:<of the old file>"`, After: `"digest": "sha256:<of the file as served>"`,
	})
	BadSignature = define(Rule{
		ID: "bad-signature", Severity: Error, Source: "AI Catalog and A2A",
		When:   "A signature does not verify, has expired, uses a refused algorithm, or its subject is not this entry.",
		Why:    "A verifying client trusts the entry less than if it were unsigned.",
		Before: "sign, then edit", After: "edit, then sign",
	})
	UnverifiedSignature = define(Rule{
		ID: "unverified-signature", Severity: Warning, Source: "AI Catalog and A2A",
		When: "A signature's key could not be had, cardwalk does not know its profile or framework, " +
			"or it leaves out an endpoint of its card.",
		Why:    "A signature that nobody can check proves nothing.",
		Before: "GET /.well-known/did.json → 404", After: "GET /.well-known/did.json → 200",
	})
	UnresolvedIdentity = define(Rule{
		ID: "unresolved-identity", Severity: Note, Source: "the did:web method",
		When:   "A root catalog's host is a `did:web` that has no DID document.",
		Why:    "A DID promises keys. A client that resolves it finds none, and can check nothing that you sign.",
		Before: `"identifier": "did:web:example.com"`, After: `"identifier": "example.com"`,
	})
	IdentityMismatch = define(Rule{
		ID: "identity-mismatch", Severity: Error, Source: bothSpecs,
		When:   "A trust manifest's `identity` is of a domain unrelated to the publisher in the entry's identifier.",
		Why:    "The identifier claims one publisher and the manifest another, so registries reject the entry.",
		Before: `"identifier": "urn:air:example.com:api", "identity": "did:web:example.org"`,
		After:  `"identifier": "urn:air:example.com:api", "identity": "did:web:example.com"`,
	})
)
