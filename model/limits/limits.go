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
	HashedBytes   = 256 << 20 // an artifact with a digest, which is streamed
	WalkBytes     = 512 << 20 // all parsed documents of one walk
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
	Signatures    = 16 // on one entry or card
	ToolPages     = 100
	SearchResults = 500
	ReportedItems = 100_000 // past which a JSON report lists a card's items only once
	SearchPages   = 50
	Strays        = 1000 // files of a folder that are opened although nothing links to them
)

// ClientDepth is how many levels below the root other clients follow.
const ClientDepth = 4

// Waits.
const (
	Timeout    = 10 * time.Second
	RetryAfter = 5 * time.Second // in all, between two answers of a host
	DNSGrace   = 2 * time.Second // for DNS, once a catalog is found
)
