// Package limits holds every bound that cardwalk puts on what a site can make it do.
package limits

import "time"

// Sizes, in bytes after any Content-Encoding is undone.
const (
	CatalogBytes  = 64 << 20
	DocumentBytes = 16 << 20  // any other document that is parsed
	PageBytes     = 2 << 20   // the part of a page or robots.txt that is searched
	PreviewBytes  = 64 << 10  // the start of what is neither parsed nor hashed
	StrayBytes    = 256 << 10 // a file of a folder that nothing links to
	ReportedBytes = 4 << 20   // of repeated text, past which a JSON report gives each document's only once
	HashedBytes   = 256 << 20 // an artifact with a digest, which is streamed
	WalkBytes     = 512 << 20 // all parsed documents of one walk

	RecordingBytes = 1 << 30
)

// Counts.
const (
	JSONDepth     = 128
	JSONValues    = 4_000_000
	CatalogDepth  = 32
	Catalogs      = 5_000   // linked catalogs in one walk
	Entries       = 250_000 // in one walk, and so in one catalog
	Documents     = 250_000 // requested in one walk
	Redirects     = 10
	Pointers      = 20
	Signatures    = 16  // on one entry or card
	Probes        = 512 // of a site that are under way at once
	Streams       = 32  // of those, that hold a stream open
	ToolPages     = 100
	SearchResults = 500
	ReportedItems = 100_000 // past which a JSON report lists a card's items only once
	SearchPages   = 50
	Events        = 10_000 // log messages or results of one call that are kept
	InputRounds   = 10     // times that a server may ask for more before it answers a call
	Strays        = 1000   // files of a folder that are opened although nothing links to them

	RecordedRequests = 500_000
)

// What one document may hold, so that neither it nor its being listed often costs much more than its size.
const (
	Items        = 20_000  // tools, skills, operations or links
	EntryFaults  = 100     // of one entry
	Faults       = 1_000   // of one document, its entries aside
	SharedFaults = 20      // that a later entry shows of a document that it shares
	YAMLValues   = 400_000 // as told from its punctuation
	NameBytes    = 300     // of a name or a version, past which it is cut
	URLBytes     = 4096

	// The entries of a document, or of a walk, may have this many faults, and one more for each BytesPerFault.
	BaseFaults    = 10_000
	BytesPerFault = 40
)

// ClientDepth is how many levels below the root other clients follow.
const ClientDepth = 4

// Waits.
const (
	Timeout    = 10 * time.Second
	Silence    = 5 * time.Minute // of a call, or of a person who is signing in
	RetryAfter = 5 * time.Second // in all, between two answers of a host
	DNSGrace   = 2 * time.Second // for DNS, once a catalog is found
)
